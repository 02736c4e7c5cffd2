"""Finds the functions at which an operator's kernel starts, and compares them with what the build calls."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from opgen.adopt.audit.code import lints
from opgen.adopt.audit.code.subject import Subject, plain
from opgen.adopt.readers.code.file import Call, CodeFile
from opgen.adopt.readers.records import Def, DefSoc
from opgen.cann.names import op_build_name
from opgen.cann.socs import arch_of
from opgen.codegen.build.entry import FILE, FUNCTION
from opgen.diagnostics import Finding, Related
from opgen.diagnostics.wording import counted, listing

_ENTRY = re.compile(r"__global__\s[^;{}#]{0,100}?\bvoid\s+(\w+)\s*\(")
_ARCH = re.compile(r"arch\d\d")
_DECORATION = re.compile(r"^gm_?|_?(?:gm|addr|ptr)$", re.IGNORECASE)


@dataclass(frozen=True)
class KernelFile:
    """The file that the build compiles for some SoCs, and the function in it that it calls."""

    file: CodeFile
    function: str
    socs: tuple[str, ...]

    @property
    def entries(self) -> list[Call]:
        """There are several where `#if` chooses among them."""
        return [call for call in self.file.calls(_ENTRY) if call.match[1] == self.function]


def arch_in(file: CodeFile) -> str | None:
    """The architecture that a file's folder or name is for."""
    match = _ARCH.search(f"{file.path.parent.name}/{file.path.name}")
    return match[0] if match else None


def kernel_files(subject: Subject, opdef: Def) -> list[KernelFile]:
    socs: dict[tuple[CodeFile, str], list[str]] = {}
    by_place = {file.path.parts[-2:]: file for file in subject.folder.kernel}
    for name, soc in opdef.socs.items():
        stem = soc.config.get(FILE) or op_build_name(opdef.op)
        arch = arch_of(name)
        places = [(arch, f"{stem}.cpp"), ("op_kernel", f"{stem}.cpp")]
        # The repos give arch35's entry this name, and some defs do not state it.
        places[1:1] = [("op_kernel", f"{stem}_apt.cpp")] if arch == "arch35" else []
        if file := next((by_place[place] for place in places if place in by_place), None):
            socs.setdefault((file, soc.config.get(FUNCTION) or op_build_name(opdef.op)), []).append(name)
    return [KernelFile(file, function, tuple(names)) for (file, function), names in socs.items()]


def check_entries(subject: Subject, opdef: Def, kernels: Sequence[KernelFile]) -> Iterator[Finding]:
    for kernel in kernels:
        entries = [entry for entry in kernel.entries if _is_spelt_out(entry)]
        socs = [opdef.socs[name] for name in kernel.socs]
        fitting = [(entry, soc) for entry in entries for soc in socs if _takes(entry, len(_passed(soc)))]
        if not kernel.entries:
            yield from _check_name(subject, kernel)
        elif entries == [] or (not fitting and len(entries) < len(kernel.entries)):
            continue
        elif not fitting:
            yield _wrong_count(entries[0], socs[0])
        for entry in dict.fromkeys(entry for entry, _ in fitting):
            findings = [_wrong_order(entry, soc) for each, soc in fitting if each is entry]
            yield from filter(None, findings[:1]) if all(findings) else ()


def _is_spelt_out(entry: Call) -> bool:
    """False if a macro stands for parameters, or `#if` chooses among them."""
    return "#" not in entry.text and not any(
        each.text.isidentifier() and each.text.isupper() and each.text != "GM_ADDR" for each in entry.arguments
    )


def _passed(soc: DefSoc) -> list[str]:
    shapes = ["shapes"] * any(port.shape_depends_on_compute for port in soc.outputs)
    return [*(port.name for port in soc.ports), *shapes, "workspace", "tiling"]


def _takes(entry: Call, count: int) -> bool:
    return sum("=" not in parameter.text for parameter in entry.arguments) <= count <= len(entry.arguments)


def _check_name(subject: Subject, kernel: KernelFile) -> Iterator[Finding]:
    others = list(kernel.file.calls(_ENTRY))
    declares = re.compile(rf"(?:void|define)\s+{re.escape(kernel.function)}\b")
    files = subject.folder.with_headers([kernel.file])
    if others and not any(declares.search(file.code) for file in files if file.mentions(kernel.function)):
        name = others[0].match[1]
        if not any(each.name == name and each.text.startswith("#") for file in files for each in file.definitions):
            message = f"the kernel's entry is `{name}`, but the build calls `{kernel.function}`"
            hint = f'rename it, or give the def\'s config `ExtendCfgInfo("{FUNCTION}", "{name}")`'
            related = [Related(subject.position, "the def")]
            yield lints.KERNEL_ENTRY_NAME.at(others[0].position, message, hint, related)


def _wrong_count(entry: Call, soc: DefSoc) -> Finding:
    passed = _passed(soc)
    message = f"`{entry.match[1]}` has {counted(len(entry.arguments), 'parameter')}, but the build passes "
    message += f"{len(passed)}: {listing((f'`{name}`' for name in passed), most=40)}"
    hint = "give it a `GM_ADDR` for each, also for optional ports"
    return lints.KERNEL_ENTRY_COUNT.at(entry.position, message, hint, [Related(soc.position, "the def")])


def _wrong_order(entry: Call, soc: DefSoc) -> Finding | None:
    """A parameter is out of place if it has the name of another position, whose own parameter does not."""
    passed = _passed(soc)
    wanted = [plain(name) for name in passed]
    written = ["".join(re.findall(r"\w+", each.text.partition("=")[0])[-1:]) for each in entry.arguments]
    names = [plain(name) if plain(name) in wanted else plain(_DECORATION.sub("", name)) for name in written]
    moved = [
        index
        for index, name in enumerate(names[: len(wanted)])
        if name in wanted and all(names[at] != name for at, each in enumerate(wanted) if each == name)
    ]
    # One name alone may be chance: the def's second input is `y`, and the kernel calls its output that.
    if len(moved) < 2:
        return None
    message = f"`{entry.match[1]}` gets " + listing(f"`{passed[index]}` as `{written[index]}`" for index in moved)
    hint = f"put the parameters in the def's order: {listing(passed, most=40)}"
    related = [Related(soc.ports[min(moved[0], len(soc.ports) - 1)].position, "the def")] if soc.ports else []
    return lints.KERNEL_ENTRY_ORDER.at(entry.arguments[moved[0]].position, message, hint, related)
