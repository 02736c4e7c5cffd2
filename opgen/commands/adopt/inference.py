"""The kinds `infershape` and `graph_infer`.

The hand-written files and those that would replace them are both compiled on the stand-in for CANN. They must register
the same, and give the same answers to the same calls. Where one file registers both kinds, `infershape` cuts
its own part out, and `graph_infer` hands over both. A file that other operators share stays theirs, without this one.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from json import detect_encoding
from pathlib import Path

from opgen.adopt.importing.words import words_of
from opgen.adopt.readers.comments import Commented
from opgen.adopt.readers.records import FileRecord
from opgen.cases.probes import Probe, incomplete, probes
from opgen.cases.samples import inference_reads_soc
from opgen.codegen.job import File, Job
from opgen.codegen.kept import Kept
from opgen.codegen.render import with_support
from opgen.commands.adopt.differences import Trial, differences
from opgen.commands.adopt.handover import edited_spec
from opgen.commands.adopt.inference_files import (
    HandWritten,
    hand_written,
    left_unbuilt,
    missing_input_in_tests,
    out_of_reach,
    unknowns_in_tests,
    used_elsewhere,
    would_be_lost,
)
from opgen.commands.adopt.inference_programs import generated_program, hand_written_prober, rests_program
from opgen.commands.adopt.inference_split import without_inference
from opgen.commands.adopt.proposal import Proposal, Request
from opgen.diagnostics import Finding, Position, Related
from opgen.diagnostics.wording import counted
from opgen.infer.calls import labelled
from opgen.infer.shapes import shape_rules
from opgen.native.messages import explain_lack, first_error
from opgen.native.probing import CannotProbe, Prober, Registered, Stage
from opgen.native.toolchain import BuildError, Program, Toolchain
from opgen.spec.model import Operator
from opgen.spec.write import KeyPath
from opgen.workspace.errors import BadInput
from opgen.workspace.files import joined, read_file, shown
from opgen.workspace.lints import CANNOT_ADOPT
from opgen.workspace.record import adopted_entry
from opgen.workspace.rendering import render_job

_STAGES: dict[Stage, str] = {"dtypes": "InferDataType", "shapes": "InferShape", "ranges": "InferShapeRange"}
_LITERAL = re.compile(r'"(\w{1,32})"|(?<![\w.])(\d{1,10}\.\d{0,10}|\d{1,18})[fFuUlL]*(?![\w.])')


def propose(request: Request) -> Proposal:
    files = _files_to_replace(hand_written(request), request.kind)
    if not files:
        remark = f"nothing to adopt: no hand-written file registers what `{request.kind}` does"
        return Proposal(list(out_of_reach(request)), remarks=[remark])
    proposal, job = _handover(request, files)
    # Generated dtype inference refuses more, so it takes over only when it is asked to.
    keeps_dtypes = "graph_infer" not in proposal.kinds
    cut = [file for file in files if file.is_shared or file.kinds - set(proposal.kinds)]
    splits = {file.path: without_inference(file.code, request.op.op, keeps_dtypes) for file in cut}
    rests = {_path_of_rest(job, file): splits[file.path] for file in cut}
    findings = [*_lacking_rules(request.op, proposal.kinds), *_registered_twice(files), *left_unbuilt(request, files)]
    findings += [finding for file in files for finding in would_be_lost(file, request.op.op)]
    findings += used_elsewhere(request, files, [job.path(kind) for kind in proposal.kinds], rests)
    for path in (joined(request.folder, path) for path in rests if path not in splits):
        if read_file(path) is not None:
            message = "what stays of the hand-written inference would move to this file, which exists"
            findings.append(CANNOT_ADOPT.at(Position(shown(path)), message, "rename it"))
    if findings:
        return Proposal(findings)
    rendered = with_support(job, render_job(job))
    if errors := [finding for finding in rendered.findings if finding.severity == "error"]:
        return Proposal(errors)
    with request.toolchain().borrowed() as toolchain:
        said = list(_compared(request, files, rests, generated_program(job, rendered.files), toolchain))
    proposal = _with_files(proposal, files, splits, job, rendered.files)
    remarks = [*(each for each in said if isinstance(each, str)), *proposal.remarks]
    return replace(proposal, findings=[each for each in said if isinstance(each, Finding)], remarks=remarks)


def _files_to_replace(found: Sequence[HandWritten], kind: str) -> list[HandWritten]:
    chosen = [file for file in found if kind in file.kinds]
    has_shapes = any("infershape" in file.kinds for file in chosen)
    return [file for file in found if file in chosen or (has_shapes and "infershape" in file.kinds)]


def _handover(request: Request, files: Sequence[HandWritten]) -> tuple[Proposal, Job]:
    """What the spec must say, and the job that renders only the files which take over. Raises BadInput."""
    kinds = sorted({kind for file in files for kind in file.kinds}) if request.kind == "graph_infer" else [request.kind]
    # The repos build op_graph into another library, if at all, and their tests of op_host do not link it.
    is_in_host = any("graph_infer" in file.kinds and "op_graph/" not in file.path for file in files)
    stays = "graph_infer" in kinds and is_in_host and "op_graph/" in request.spec.job(request.op).path("graph_infer")
    proposal = Proposal(kinds=kinds, generate_keys={"graph_infer_in": "op_host"} if stays else {})
    op = request.spec.load(edited_spec(request.spec, proposal)).op
    assert op
    alone = replace(op.generate, only=tuple(kinds), also=())
    return proposal, request.spec.job(replace(op, generate=alone), Kept())


def _lacking_rules(op: Operator, kinds: Sequence[str]) -> Iterator[Finding]:
    for port in op.outputs if "infershape" in kinds else ():
        if port.name not in shape_rules(op):
            hint = "give it a `shape` that says what the hand-written code does"
            yield CANNOT_ADOPT.at(port.position, f"the output `{port.name}` has no shape rule", hint)


def _registered_twice(files: Sequence[HandWritten]) -> Iterator[Finding]:
    first: dict[str, Position] = {}
    for method, position in (item for file in files for item in file.positions.items()):
        if (other := first.setdefault(method, position)) != position:
            message, related = f"two files register `{method}`", [Related(other, "the other one")]
            yield CANNOT_ADOPT.at(position, message, "remove the one that the build does not use", related)


def _with_files(
    proposal: Proposal, files: Sequence[HandWritten], splits: Mapping[str, str], job: Job, generated: Sequence[File]
) -> Proposal:
    """What opens a file stays in its successors. The other comments that go with the code go to the spec."""
    lines, written = [], {}
    remarks: list[str] = []
    regenerated = "".join(file.text for file in generated if file.kind in proposal.kinds)
    openings: dict[str, list[str]] = {}
    replaced: dict[str, tuple[str, bytes]] = {}
    for file in files:
        name, data, split = file.code.path.name, file.code.path.read_bytes(), splits.get(file.path)
        words = words_of(FileRecord(**file.code.source.notes()), regenerated)
        for each in file.kinds.intersection(proposal.kinds):
            openings.setdefault(each, []).append(_renamed(words.opening, name, job.path(each)))
        if split:
            rest = _path_of_rest(job, file)
            text = _renamed(split, name, rest)
            written[rest] = (text.replace("\n", "\r\n") if b"\r\n" in data else text).encode(detect_encoding(data))
            remarks += _what_stays(file, Path(rest).name, proposal.kinds)
        if file.path not in written:
            replaced[file.path] = "infershape" if "infershape" in file.kinds else "graph_infer", data
        kept = {each.text for each in Commented(split).comments} if split else set()
        if moved := [each for each in words.moved if each.lines and each.text not in kept]:
            lines += [f"From {name}:", *(f"  {line}" for each in moved for line in each.lines)]
            remarks.append(f"the spec gets {counted(len(moved), 'comment')} of {name}, above `outputs`")
    for new in generated:
        # A file without a predecessor is listed too, for the licence that it is to open with.
        if new.kind in openings and all(kind != new.kind for kind, _ in replaced.values()):
            replaced.setdefault(new.path, (new.kind, new.text.encode()))
    licences = {kind: "\n\n".join(dict.fromkeys(filter(None, texts))) for kind, texts in openings.items()}
    entries = {path: adopted_entry(kind, data, licences[kind]) for path, (kind, data) in replaced.items()}
    comments: dict[KeyPath, list[str]] = {("outputs",): lines} if lines and job.op.outputs else {}
    return replace(proposal, replaced=entries, written=written, spec_comments=comments, remarks=remarks)


def _renamed(text: str, name: str, successor: str) -> str:
    """With the successor's name in the `\\file` block."""
    return re.sub(rf"(?<=file ){re.escape(name)}", Path(successor).name, text, count=1)


def _what_stays(file: HandWritten, name: str, kinds: Sequence[str]) -> Iterator[str]:
    if file.is_shared:
        yield f"what other operators need of {file.code.path.name} stays yours, in {name}"
    if file.kinds - set(kinds):
        yield f"dtype inference stays yours, in {name}; `opgen adopt graph_infer` hands it over"


def _path_of_rest(job: Job, file: HandWritten) -> str:
    """Where what is not handed over stays. It makes way for a generated file, under a name that the builds find too."""
    if file.path not in map(job.path, job.op.generate.only or ()):
        return file.path
    return f"{file.path.removesuffix('.cpp')}_shared.cpp" if file.is_shared else job.path("graph_infer_in_host")


def _compared(
    request: Request, files: Sequence[HandWritten], rests: Mapping[str, str], generated: Program, toolchain: Toolchain
) -> Iterator[Finding | str]:
    op = request.op
    positions = {method: position for file in files for method, position in file.positions.items()}
    anywhere = min(positions.values())
    calls, tested = probes(op, _literals(files)), list(unknowns_in_tests(request))
    if not calls:
        message = "found no call that the spec accepts, so nothing can be compared"
        raise BadInput([CANNOT_ADOPT.at(op.position, message, "add a small valid call to its `cases`")])
    if lacking := missing_input_in_tests(request):
        calls += incomplete(op, next(probe for probe in calls if probe.is_known and not probe.is_faulty))
    try:
        old, shared = hand_written_prober(request, files, toolchain)
        new = Prober(op, replace(generated, linked=[*shared, rests_program(request, rests)]), toolchain)
        before, after = old.registered(), new.registered()
        yield from _changed_registrations(op, before, after, anywhere)
        methods = {each.method for each in before if each.op == op.op}
        stages = [stage for stage, method in _STAGES.items() if method in methods]
        trials = [trial for soc in _socs(op, files) for trial in _trials(stages, calls, old, new, soc)]
        for stage in stages:
            own = [trial for trial in trials if trial.stage == stage]
            yield f"compared the {stage} of {counted(len(own), 'call')}"
            position = positions.get(_STAGES[stage], anywhere)
            yield from differences(op, own, position, request.accepted, tested, lacking)
    except BuildError as error:
        cause = (explain_lack(error) or "").partition("\n")[0] or first_error(error) or str(error)
        hint = "opgen adopts only code that it has run; docs/handing-over.md says how to go on by hand"
        yield CANNOT_ADOPT.at(anywhere, f"the inference does not build on the stand-in for CANN: {cause}", hint)
    except CannotProbe as error:
        yield CANNOT_ADOPT.at(anywhere, f"the compiled inference {error}", "see that it ends on every call")


def _literals(files: Sequence[HandWritten]) -> list[int | float | str]:
    """The code may treat exactly these values differently."""
    found = (match for file in files for match in _LITERAL.finditer(file.code.source.text))
    return [word or (float(number) if "." in number else int(number)) for word, number in (m.groups() for m in found)]


def _socs(op: Operator, files: Sequence[HandWritten]) -> list[str | None]:
    """Those to run each call on. None leaves it unknown."""
    is_read = inference_reads_soc(op) or any(file.code.mentions("PlatformInfoManager") for file in files)
    return [*(soc.name for soc in op.socs), None] if is_read else [None]


def _trials(
    stages: Sequence[Stage], calls: Sequence[Probe], old: Prober, new: Prober, soc: str | None
) -> Iterator[Trial]:
    """In GE's order. A call that the hand-written dtype inference refuses never got any further, so it is faulty."""
    refused = set()
    for stage in stages:
        chosen = {
            _without_shapes(probe) if stage == "dtypes" else str(number): probe
            for number, probe in reversed(list(enumerate(calls)))
            if any(desc.ranges for _, desc in labelled(probe.call.inputs)) == (stage == "ranges")
        }
        asked = list(chosen.values())
        for probe, was, now in zip(asked, old.answers(stage, asked, soc), new.answers(stage, asked, soc), strict=True):
            is_faulty = probe.is_faulty or (stage != "dtypes" and _without_shapes(probe) in refused)
            yield Trial(stage, probe._replace(call=replace(probe.call, soc=soc), is_faulty=is_faulty), was, now)
            if stage == "dtypes" and was.verdict == "refuses":
                refused.add(_without_shapes(probe))


def _without_shapes(probe: Probe) -> str:
    """All that dtype inference sees of a call."""
    tensors = [(label, desc.dtype, desc.format) for label, desc in labelled(probe.call.inputs)]
    return repr((tensors, probe.call.attrs, probe.call.output_dtypes))


def _changed_registrations(
    op: Operator, before: set[Registered], after: set[Registered], position: Position
) -> Iterator[Finding | str]:
    """Ranges are compared on calls, since GE has a way to infer them without a function."""
    for each in sorted(before - after):
        if each.op != op.op or each.method != "InferShapeRange":
            what, hint = _described(op, each)
            yield CANNOT_ADOPT.at(position, f"the file registers {what}, which would be lost", hint)
    for each in sorted(after - before):
        yield f"the generated code also registers {_described(op, each)[0]}"


def _described(op: Operator, registered: Registered) -> tuple[str, str]:
    """What it is, and how to keep it."""
    method, detail = registered.method, registered.detail
    if registered.op != op.op:
        return f"`{method}` for the operator `{registered.op}`", "move that to a file of its own"
    if method == "PrivateAttr":
        place, name, *rest = detail.split(" ", 2)
        what = f"`{name}` ({''.join(rest) or 'no default'}) as private attr number {int(place) + 1}"
        return what, "declare it in the spec's `attrs` with `private: true`, in the same order and with that default"
    is_input = method == "InputsDataDependency"
    ports = op.inputs if is_input else op.outputs if method == "OutputShapeDependOnCompute" else ()
    if detail and int(detail) < len(ports):
        hint = "give that input `value_depend: undeclared`" if is_input else "use `unknown` in that output's `shape`"
        return f"`{method}` for `{ports[int(detail)].name}`", hint
    return f"`{method}`" + (f" for port {detail}" if detail else ""), "move that to a file of its own"
