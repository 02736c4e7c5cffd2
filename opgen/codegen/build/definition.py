"""Finds what `op_build` and the kernel build's scripts would refuse or misread in a def."""

import ast
import math
import re
import warnings
from collections.abc import Iterator

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.build import (
    CHECKED_FLAGS,
    DROP_SPACES,
    KERNEL_FILE_SUFFIXES,
    KNOWN_TO_COMPILER,
    TAKEN_ATTR_NAMES,
    TAKEN_FUNCTION_NAMES,
    UNKNOWN_TO_OP_INFO,
)
from opgen.cann.formats import MISSPELT_BY_OP_BUILD
from opgen.cann.names import op_build_name, snake_case
from opgen.codegen.attr_values import needs_cmath
from opgen.codegen.build import lints
from opgen.codegen.build.entry import FILE, FUNCTION, entry_name, names_the_kernel, with_entry_names
from opgen.codegen.job import Job
from opgen.diagnostics import Finding, listing
from opgen.spec.model import Attr, Operator, Port, SocSpec

_OP_INFO_KEY = re.compile(r"(?!input|output|attr)\w+\.\w+")
_FLAG_ENTRIES = (("flag", "true"), ("flag", "false"))
_WRITTEN_DECIMALS = 6


def def_findings(job: Job) -> list[Finding]:
    """The op-info file that the scripts read has an operator only for the SoCs that it has a kernel for."""
    if not (job.op.socs and job.wants("def")):
        return []
    op = with_entry_names(job)
    found = [*_fallback(op)]
    if "_" in op.op and job.layout.is_repo:
        message = f"the build takes this operator's binaries for those of the op type `{op.op.partition('_')[0]}`"
        found.append(lints.UNLISTED_BINARY.at(op.position, message, "choose an op type without `_`"))
    taken = _taken_attr_names(op)
    for attr in (attr for attr in op.public_attrs if ATTR_TYPES[attr.type].opdef):
        if attr.name in taken:
            message = f"`{attr.name}` cannot name an attr in the Python that the kernel build generates"
            found.append(lints.BUILD_REFUSES.at(attr.position, message, "choose another name"))
        found += _default(attr, job.layout.harness)
    for soc in op.socs:
        found += _config(op, soc)
        found += [finding for port in soc.outputs for finding in _init_values(port)]
        if job.layout.is_repo:
            found += _unknown_values(job, soc)
        if job.layout.is_repo and names_the_kernel(job):
            found += _kernel_file(job, op, soc)
            found += _derived_binaries(job, soc)
    return list(dict.fromkeys(found))


def _taken_attr_names(op: Operator) -> set[str]:
    taken = {*TAKEN_ATTR_NAMES, *(port.name + ("_out_" if port.is_output else "_in__") for port in op.ports)}
    for soc in op.socs:
        if any(port.kind == "dynamic" for port in soc.ports):
            taken.add("len")
        if soc.config.flags.get("need_check_support"):
            taken.add("json")
        if soc.config.extend.get("rangeLimit.value") in ("limited", "dynamic"):
            taken |= {"json", "generalize_config"}
    return taken


def _default(attr: Attr, repo: str) -> Iterator[Finding]:
    """A default goes through an ini file, and from there into Python source as it is."""
    if attr.required:
        return
    start = f"the default of `{attr.name}`"
    if needs_cmath(attr.default):
        message = f"{start} is not finite, so the Python that the kernel build generates has a NameError"
        yield lints.BUILD_REFUSES.at(attr.position, message, "use a number such as 3.4e38, or make the attr required")
    elif attr.type == "string" and isinstance(attr.default, str):
        hint = "choose another default, or make the attr required"
        text = (attr.default.replace(" ", "") if repo in DROP_SPACES else attr.default).rstrip().partition("=")[0]
        read = None if re.search(r"[\n\r]", attr.default) else _between_quotes(text)
        if read is None:
            message = f"{start} holds a quote, a backslash or a line break that breaks the kernel build's Python"
            yield lints.BUILD_REFUSES.at(attr.position, message, hint)
        elif read != attr.default:
            yield lints.BUILD_MISREADS.at(
                attr.position, f"the kernel build reads {start} as `{repr(read)[1:-1]}`", hint
            )


def _between_quotes(text: str) -> object:
    """What Python makes of it as one argument, or None. It warns of an escape that it does not know, and keeps it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            (value,) = ast.literal_eval(f'("{text}",)')
        except (SyntaxError, ValueError, TypeError):
            return None
    return value


def _init_values(port: Port) -> Iterator[Finding]:
    start = f"the `init_value` of `{port.name}`"
    for init in port.init_value if isinstance(port.init_value, tuple) else filter(None, [port.init_value]):
        if init.dtype is None and init.value:
            hint = f"give its dtype too: `{{dtype: int32, value: {init.value}}}`"
            yield lints.BUILD_REFUSES.at(port.position, f"`op_build` takes only 0 without a dtype as {start}", hint)
        elif not math.isfinite(init.value):
            message = f"{start} is not finite, so `op_build` writes JSON that cannot be read"
            yield lints.BUILD_REFUSES.at(port.position, message, "use a finite number")
        elif not math.isclose(written := round(init.value, _WRITTEN_DECIMALS), init.value, rel_tol=1e-6):
            message = f"`op_build` writes {start} with {_WRITTEN_DECIMALS} decimals, as {written}"
            yield lints.BUILD_MISREADS.at(port.position, message, "set the output in the kernel instead")


def _fallback(op: Operator) -> Iterator[Finding]:
    if op.opdef.fallback:
        unfit = [(port.position, f"the {port.kind} output `{port.name}`") for port in op.outputs if port.may_be_absent]
        unfit += [
            (attr.position, f"the nested list `{attr.name}`")
            for attr in op.public_attrs
            if attr.type == "list_list_int"
        ]
        for position, what in unfit:
            message = f"`op_build` cannot generate a fallback with {what}"
            yield lints.BUILD_REFUSES.at(position, message, "remove `opdef.fallback`")


def _config(op: Operator, soc: SocSpec) -> Iterator[Finding]:
    for key, value in soc.config.extend.items():
        if not _OP_INFO_KEY.fullmatch(key):
            hint = "write two words and one dot, like `opFile.value`, and leave ports and attrs to their own sections"
            yield lints.BUILD_REFUSES.at(soc.position, f"the kernel build cannot read the op-info key `{key}`", hint)
        elif key.partition(".")[0] in CHECKED_FLAGS and (key.partition(".")[2], value) not in _FLAG_ENTRIES:
            hint = f"set `{key.partition('.')[0]}.flag` to true or false"
            yield lints.BUILD_REFUSES.at(soc.position, f"the kernel build refuses `{key}: {value}`", hint)
    function = entry_name(op, soc, FUNCTION)
    if function in TAKEN_FUNCTION_NAMES or not function.isidentifier():
        message = f"`{function}` cannot name the kernel's function in the Python that the kernel build generates"
        yield lints.BUILD_REFUSES.at(soc.position, message, f"give `{FUNCTION}` another name in `config.extend`")


def _unknown_values(job: Job, soc: SocSpec) -> Iterator[Finding]:
    repo, lists_binaries = job.layout.harness, job.wants(f"binary/{soc.name}")
    unknown_to_build = UNKNOWN_TO_OP_INFO[repo] | MISSPELT_BY_OP_BUILD
    for number, port in enumerate(soc.ports):
        if lists_binaries:
            rows = [binary.row for binary in soc.binary.rows if not binary.ports[number].absent]
        else:
            # The build derives a binary for each row, unless an adopted operator has a binary.json of its own.
            rows = list(soc.rows) if names_the_kernel(job) else []
        variables = (port.dtype.name, port.format.name)
        compiled = {row[name] for row in rows for name in variables}
        values = {row[name] for row in soc.rows for name in variables}
        if unknown := sorted((values & unknown_to_build) | (compiled - KNOWN_TO_COMPILER)):
            message = f"`{port.name}` has rows with {listing(unknown)}, which the build of {repo} does not know"
            yield lints.BUILD_REFUSES.at(port.position, message, "leave those rows out")


def _kernel_file(job: Job, op: Operator, soc: SocSpec) -> Iterator[Finding]:
    if not soc.config.flags.get("dynamic_shape"):
        message = f"the build compiles no binary for {soc.name} without `dynamic_shape`"
        yield lints.KERNEL_NOT_FOUND.at(soc.position, message, "leave `dynamic_shape` on")
    file = entry_name(op, soc, FILE)
    if job.wants("kernel") and (source := soc.config.extend.get("kernelSrc.value", file)) != file:
        message = f"`kernelSrc.value` has the build compile `{source}.cpp`, and not the kernel that opgen writes"
        yield lints.KERNEL_NOT_FOUND.at(soc.position, message, "remove it, or leave `kernel` out of `generate`")
    suffix = next((each for each in ("_apt", "_910b") if file.endswith(each)), "")
    folder = file.replace(suffix, "")
    hint = f"set `{FILE}` to `{op.name}`, or change `name`"
    if folder != op.name or suffix not in ("", *KERNEL_FILE_SUFFIXES[job.layout.harness]):
        wanted = folder if folder != op.name else file
        message = f"for `{FILE}: {file}` the build looks in a folder `{wanted}`, and this one is `{op.name}`"
        yield lints.KERNEL_NOT_FOUND.at(soc.position, message, hint)
    elif suffix and folder not in (op_build_name(op.op), re.sub(r"(?<!^)(?=[A-Z])", "_", op.op).lower()):
        message = f"the build looks for `{file}.cpp` in a folder `{op_build_name(op.op)}`, and this one is `{op.name}`"
        yield lints.KERNEL_NOT_FOUND.at(soc.position, message, hint)
    elif file != snake_case(op.op) and _only_some_socs_state(job.op, soc, file):
        message = f"{soc.name} would be built from `{file}.cpp`, which is the kernel of another SoC"
        yield lints.KERNEL_NOT_FOUND.at(soc.position, message, f"set `{FILE}` for {soc.name} too")


def _derived_binaries(job: Job, soc: SocSpec) -> Iterator[Finding]:
    if job.layout.harness == "ops-nn" and not soc.inputs and len(soc.rows) > 1 and not job.wants(f"binary/{soc.name}"):
        message = "for an operator without inputs, the build of ops-nn derives a binary for the first row alone"
        yield lints.BUILD_MISREADS.at(soc.position, message, "let opgen write `binary`")


def _only_some_socs_state(op: Operator, soc: SocSpec, file: str) -> bool:
    return FILE not in soc.config.extend and any(other.config.extend.get(FILE) == file for other in op.socs)
