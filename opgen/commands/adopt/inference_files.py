"""Finds an operator's hand-written inference, and what else would go with its files. Nothing is compiled here."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from opgen.adopt.readers.code.file import CodeFile, Definition, open_code
from opgen.adopt.readers.code.registrations import INFERENCE_MACROS, registrations_in
from opgen.adopt.readers.inference.sources import inference_files_below
from opgen.commands.adopt.differences import TestedUnknown
from opgen.commands.adopt.proposal import Request
from opgen.diagnostics import Finding, Position, Related
from opgen.diagnostics.walk import walk
from opgen.workspace import registrations
from opgen.workspace.files import joined, read_file, shown
from opgen.workspace.lints import CANNOT_ADOPT
from opgen.workspace.record import RECORD_NAME, read_record

KIND_OF = {
    "InferShape": "infershape",
    "InferShapeRange": "infershape",
    "InferDataType": "graph_infer",
    "InferOutDataTypeSameWithFirstInput": "graph_infer",
}
"""The kind of generated file that does the work of each registered function."""

_COMPARED = (*KIND_OF, "InputsDataDependency", "OutputShapeDependOnCompute", "PrivateAttr")
_MOVE_IT = "move that to a file of its own, and adopt again"
_NOT_HOST_CODE = ("op_kernel", "op_kernel_aicpu", "op_api", "examples", "config", "docs", "build", "third_party")
# As a shape is written, or a constant for one. An axis may look the same, which errs towards asking the user.
_UNKNOWN = re.compile(r"[{,=]\s*(-[12])[lL]*\s*[,};]|\b(UNKNOWN_(?:RANK|DIM_NUM|DIM|SHAPE))\b")
_REFUSAL = re.compile(r"FAILED|INVALID|_NE\s*\([^;]*GRAPH_SUCCESS")
_NULL_TEST = re.compile(r"[!=]=\s*nullptr|_NE\s*\([^;]*nullptr")
_MISSING = re.compile(r"null|missing", re.IGNORECASE)
_BEFORE_A_CALL = ("return", "else", "do")


class HandWritten(NamedTuple):
    path: str
    """Relative to the operator's folder."""
    code: CodeFile
    positions: dict[str, Position]
    """Where it registers each of the operator's inference functions, by the method that does."""
    is_foreign: bool
    """Whether it lies in the folder of another operator."""
    is_shared: bool
    """Whether it is foreign, or serves other operators too. Such a file is cut, and never replaced."""

    @property
    def kinds(self) -> set[str]:
        return {KIND_OF[method] for method in self.positions}


def hand_written(request: Request) -> list[HandWritten]:
    """The user's files that register inference for the operator. Raises BadInput."""
    job, record = request.spec.job(request.op), read_record(request.folder / RECORD_NAME)
    parts = registrations.scanned_parts(job.path(role) for role in ("infershape", "graph_infer"))
    sources = registrations.ScannedSources(str(request.folder), parts).paths()
    own = (path for path in sources if path not in record.files or record.files[path].yours)
    found = list(_registering(request, own, is_foreign=False))
    if all(request.kind not in file.kinds for file in found):
        found += _registering(request, _sources_of_neighbours(request), is_foreign=True)
    return found


def _registering(request: Request, paths: Iterable[str], is_foreign: bool) -> Iterator[HandWritten]:
    for path in paths:
        if path.endswith((".cpp", ".cc")):
            code = open_code(Path(shown(joined(request.folder, path))))
            links = (link for each in registrations_in(code) if each.op == request.op.op for link in each.links)
            if positions := {link.match[1]: link.position for link in links if link.match[1] in KIND_OF}:
                has_others = any(each.op != request.op.op for each in registrations_in(code))
                yield HandWritten(path, code, positions, is_foreign, is_foreign or has_others)


def _sources_of_neighbours(request: Request) -> Iterator[str]:
    """Those in the category's other folders that name the operator. A family often has one file for all of it."""
    folder = request.folder.resolve()
    if not folder.parent.is_relative_to(request.spec.settings.out.resolve()):
        return
    for path in inference_files_below(folder.parent):
        neighbour = path.parent.parent
        if neighbour != folder and request.op.op.encode() in (read_file(path) or b""):
            entry = read_record(neighbour / RECORD_NAME).files.get(path.relative_to(neighbour).as_posix())
            if entry is None or entry.yours:
                yield f"../{path.relative_to(folder.parent).as_posix()}"


def out_of_reach(request: Request) -> Iterator[Finding]:
    """Inference that `hand_written` cannot see: in a def, in a header, or in a file that cannot be read."""
    what = "shape inference" if request.kind == "infershape" else "dtype inference"
    parts = registrations.scanned_parts([request.spec.job(request.op).path("infershape")])
    record = read_record(request.folder / RECORD_NAME)
    generated = frozenset(path for path, entry in record.files.items() if not entry.yours)
    for each in registrations.ScannedSources(str(request.folder), parts, generated).registrations():
        if (each.what, each.op) == (what, request.op.op):
            path = Path(shown(joined(request.folder, each.position.path)))
            position = Position(str(path), each.position.line, each.position.column, each.position.length)
            for note in (unread := open_code(path).source.unread):
                yield CANNOT_ADOPT.at(note.position, note.message, "its comments are kept, so it must be readable")
            if not unread:
                hint = "opgen replaces a source file that registers it with IMPL_OP; `opgen adopt def` splits a def off"
                yield CANNOT_ADOPT.at(position, f"the {what} is registered by a def or in a header", hint)


def would_be_lost(file: HandWritten, op_type: str) -> Iterator[Finding]:
    """What the file holds beside inference."""
    code = file.code
    for each in registrations_in(code):
        if each.op != op_type and each.macro not in INFERENCE_MACROS:
            message = f"the file also holds `{each.macro}` for the operator `{each.op}`"
            yield CANNOT_ADOPT.at(each.op_span.position, message, _MOVE_IT)
        elif not each.macro.startswith("IMPL_OP"):
            hint = "run `opgen adopt def` first" if each.macro == "OP_ADD" else _MOVE_IT
            yield CANNOT_ADOPT.at(each.position, f"the file also holds `{each.macro}`, which would be lost", hint)
        for link in each.links if each.op == op_type else ():
            if link.match[1] not in _COMPARED:
                message = f"the file also registers `{link.match[1]}`, which would be lost"
                yield CANNOT_ADOPT.at(link.position, message, _MOVE_IT)
    for other in registrations.registrations_in(str(code.path), code.source.text):
        if other.what == "prototype" or other.origins:
            yield CANNOT_ADOPT.at(other.position, f"the file also registers the {other.what} of `{other.op}`", _MOVE_IT)
    for line in code.directives:
        if line[1] in ("if", "ifdef", "ifndef"):
            position = code.source.position(line.start(), len(line[0]))
            message = "the file has conditional code, of which only one branch could be compared"
            yield CANNOT_ADOPT.at(position, message, "remove the condition, or move its code to another file")


def left_unbuilt(request: Request, files: Sequence[HandWritten]) -> Iterator[Finding]:
    """Inference that a neighbour's build compiles must not move to a folder which has no build."""
    for file in files:
        is_built = file.is_foreign and _has_build(file.code.path.parent.parent)
        if is_built and not _has_build(request.folder) and not request.spec.job(request.op).wants("cmake"):
            message = f"the inference would move to {shown(request.folder)}, which has no CMakeLists.txt"
            yield CANNOT_ADOPT.at(min(file.positions.values()), message, "give that folder a build, and adopt again")


def _has_build(folder: Path) -> bool:
    return any((folder / part / "CMakeLists.txt").is_file() for part in ("", "op_host"))


def _own_tests(request: Request) -> Iterator[CodeFile]:
    """The operator's hand-written tests of inference."""
    record = read_record(request.folder / RECORD_NAME)
    for path in sorted(request.folder.glob("tests/**/*infer*.cpp")):
        if (entry := record.files.get(path.relative_to(request.folder).as_posix())) is None or entry.yours:
            yield open_code(Path(shown(path)), (read_file(path) or b"").decode(errors="replace"))


def unknowns_in_tests(request: Request) -> Iterator[TestedUnknown]:
    """Where the operator's own tests use an unknown dim or rank."""
    for test in _own_tests(request):
        for match in _UNKNOWN.finditer(test.code):
            word, function = match[1] or match[2], test.function_at(match.start())
            dim = -2 if word in ("-2", "UNKNOWN_RANK", "UNKNOWN_DIM_NUM") else -1
            position = test.source.position(match.start(match.lastindex or 0), len(word))
            text = function.text if function else ""
            yield TestedUnknown(dim, position, "GRAPH_SUCCESS" not in text or bool(_REFUSAL.search(text)))


def missing_input_in_tests(request: Request) -> Position | None:
    """One of the operator's own tests that expects a refusal, and speaks of something null or missing."""
    for test in _own_tests(request):
        for function in (each for each in test.definitions if each.name.startswith("TEST")):
            if _REFUSAL.search(function.text) and _MISSING.search(_NULL_TEST.sub("", function.text)):
                return test.source.position(function.start + function.text.index(function.name), len(function.name))
    return None


def _exported(code: CodeFile) -> dict[str, Definition]:
    """The functions that other files can link to."""
    exported = {}
    for each in code.definitions:
        head = each.text.partition("{")[0]
        is_local = re.search(r"\b(static|inline|template|constexpr)\b", head) or "(" not in head or head[0] == "#"
        if not is_local and all(code.scope_name(block) != "" for block in code.blocks_around(each.start)):
            exported[each.name] = each
    return exported


def _namespace(code: CodeFile, offset: int) -> str:
    names = [code.scope_name(block) for block in code.blocks_around(offset)]
    return "::".join(filter(None, reversed(names)))


def _outside_use(other: CodeFile, function: Definition) -> Position | None:
    """Where a source declares the function without defining it, or a header does."""
    name, namespace = function.name, _namespace(function.file, function.start)
    if any(each.name == name and not each.owner for each in other.definitions):
        return None
    for call in other.calls(re.compile(rf"{name}\s*\(")):
        word_before = re.search(r"(\w+)[\s*&>]*$", call.before)
        is_declared = word_before and word_before[1] not in _BEFORE_A_CALL and not call.before.endswith("->")
        if is_declared and re.match(r"\s*;", other.code[call.end :]):
            heads = (other.head_of(block) for block in other.blocks_around(call.start))
            # A definition that qualifies its name may belong to any namespace.
            is_same = function.owner or _namespace(other, call.start) == namespace
            if is_same and all(re.search(r"\b(namespace|extern)\b", head) for head in heads):
                return call.position
    return None


def _host_files(top: Path) -> Iterator[tuple[str, bytes]]:
    for _, entries in walk(top, lambda below: below.name not in _NOT_HOST_CODE):
        for entry in entries:
            if entry.name.endswith((*registrations.SOURCE_SUFFIXES, "CMakeLists.txt", ".cmake")):
                yield entry.path, read_file(entry.path) or b""


def used_elsewhere(
    request: Request, files: Sequence[HandWritten], generated: Collection[str], rests: Mapping[str, str]
) -> Iterator[Finding]:
    """The sources and build files of the output folder that rely on these files.

    The paths `generated` take their place, together with `rests`, the texts of what stays of them.
    """
    staying = {name for path, text in rests.items() for name in _exported(open_code(Path(path), text))}
    exported = {name: each for file in files for name, each in _exported(file.code).items() if name not in staying}
    own = {file.code.path.resolve(): file for file in files}
    old_names, new_names = {path.name for path in own}, {Path(path).name for path in (*generated, *rests)}
    folders = {request.folder.resolve(), *(own_path.parent.parent for own_path, file in own.items() if file.is_foreign)}
    sought = [word.encode() for word in (*exported, *old_names)]
    others = [
        open_code(Path(shown(path)), data.decode(errors="replace"))
        for path, data in _host_files(request.spec.settings.out)
        if any(word in data for word in sought) and Path(path).resolve() not in own
    ]
    for other in others:
        if other.path.suffix not in registrations.SOURCE_SUFFIXES:
            yield from _in_build_file(other, old_names, new_names, folders)
            continue
        for included in other.includes:
            if file := next((each for path, each in own.items() if _may_mean(other.path, included, path)), None):
                position = other.source.position(other.source.text.index(included), len(included))
                message = f"this includes {file.code.path.name}, and may use what that defines"
                yield CANNOT_ADOPT.at(position, message, "reach the function through CANN's registry instead")
        for name, definition in exported.items():
            if other.mentions(name) and (declared := _outside_use(other, definition)):
                users = (each for each in others if each is not other and other.path.name in _included_names(each))
                is_source = other.path.suffix in (".cpp", ".cc")
                if user := other if is_source else next((each for each in users if each.mentions(name)), None):
                    start = definition.start + definition.text.index(name)
                    position = definition.file.source.position(start, len(name))
                    message = f"the file also defines `{name}`, which {user.path} uses"
                    yield CANNOT_ADOPT.at(position, message, _MOVE_IT, [Related(declared, "declared here")])


def _included_names(code: CodeFile) -> list[str]:
    return [Path(included).name for included in code.includes]


def _may_mean(source: Path, included: str, path: Path) -> bool:
    return (source.parent / included).resolve() == path or path.as_posix().endswith(f"/{included}")


def _in_build_file(build: CodeFile, old: set[str], new: set[str], folders: Collection[Path]) -> Iterator[Finding]:
    """A build that lists the sources must list the generated ones. Operators elsewhere may have files of one name."""
    text = re.sub(r"#.*", lambda comment: " " * len(comment[0]), build.source.text)
    parent, named_folders = build.path.parent.resolve(), "|".join(re.escape(each.name) for each in folders)
    is_near = any(
        parent.is_relative_to(each) or each.is_relative_to(parent) or each.parent.name == "ops" for each in folders
    )
    for name in sorted(old):
        named = re.search(rf"(?:(?:{named_folders})/\w+/|{'' if is_near else '(?!)'})\b{re.escape(name)}", text)
        if named and (changes := sorted((old - new) | {each for each in new if each not in text})):
            message = f"the build names {name}, and would have to name {' and '.join(sorted(new))}"
            hint = f"change the build for {', '.join(changes)}, and adopt again"
            yield CANNOT_ADOPT.at(build.source.position(named.end() - len(name), len(name)), message, hint)
