"""Finds the functions at which an operator's kernel starts, and compares them with what the build calls."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from opgen.adopt.audit.code import lints
from opgen.adopt.audit.code.subject import Subject, plain
from opgen.adopt.readers.code.file import Call, CodeFile
from opgen.adopt.readers.records import DefSoc
from opgen.cann.names import op_build_name
from opgen.cann.socs import arch_of
from opgen.codegen.build.entry import FILE, FUNCTION
from opgen.diagnostics import Finding, Related
from opgen.diagnostics.wording import counted, listing

_ENTRY = re.compile(r"__global__\s[^;{}#]{0,100}?\bvoid\s+(\w+)\s*\(")
_ARCH = re.compile(r"arch\d\d")
_DECORATION = re.compile(r"^gm_?|_?(?:gm|addr|ptr)$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class KernelFile:
    """The file that the build compiles for some SoCs, and the function in it that it calls."""

    file: CodeFile
    function: str
    socs: Mapping[str, DefSoc]

    @cached_property
    def entries(self) -> list[Call]:
        """The definitions of the entry function. There are several where `#if` chooses among them."""
        return [call for call in self.file.calls(_ENTRY) if call.match[1] == self.function]

    def goes_with(self, file: CodeFile) -> bool:
        """False for a file whose folder or name says that it is for another architecture."""
        arch = _ARCH.search(f"{file.path.parent.name}/{file.path.name}")
        return arch is None or arch[0] in map(arch_of, self.socs)


def kernel_files(subject: Subject) -> list[KernelFile]:
    by_place = {file.path.parts[-2:]: file for file in subject.folder.kernel}
    socs: dict[tuple[CodeFile, str], dict[str, DefSoc]] = defaultdict(dict)
    for name, soc in subject.opdef.socs.items() if subject.opdef else ():
        stem, function = (soc.config.get(key) or op_build_name(subject.op) for key in (FILE, FUNCTION))
        places = [(arch_of(name), f"{stem}.cpp"), ("op_kernel", f"{stem}.cpp")]
        if arch_of(name) == "arch35":
            # The repos give this architecture's file that name, and some defs do not state it.
            places.insert(1, ("op_kernel", f"{stem}_apt.cpp"))
        if file := next((by_place[place] for place in places if place in by_place), None):
            socs[file, function][name] = soc
    return [KernelFile(file, function, served) for (file, function), served in socs.items()]


def check_parameters(kernels: Sequence[KernelFile]) -> Iterator[Finding]:
    """An entry is at fault if it suits none of the file's SoCs, since `#if` may keep it from some of them."""
    for kernel in (kernel for kernel in kernels if kernel.entries and all(map(_is_spelt_out, kernel.entries))):
        socs = list(kernel.socs.values())
        fitting = {entry: [soc for soc in socs if _takes(entry, len(_passed(soc)))] for entry in kernel.entries}
        if not any(fitting.values()):
            yield _wrong_count(kernel.entries[0], socs[0])
        for entry, suited in fitting.items():
            findings = [_wrong_order(entry, soc) for soc in suited]
            yield from filter(None, findings[:1]) if all(findings) else ()


def _is_spelt_out(entry: Call) -> bool:
    """False if a macro stands for parameters, or `#if` chooses among them."""
    return "#" not in entry.text and not any(
        each.text.isidentifier() and each.text.isupper() and each.text != "GM_ADDR" for each in entry.arguments
    )


def _passed(soc: DefSoc) -> list[str]:
    """The names of what the build passes to the entry, in order."""
    shapes = ["shapes"] * any(port.shape_depends_on_compute for port in soc.outputs)
    return [*(port.name for port in soc.ports), *shapes, "workspace", "tiling"]


def _takes(entry: Call, count: int) -> bool:
    return sum("=" not in parameter.text for parameter in entry.arguments) <= count <= len(entry.arguments)


def check_entry_names(subject: Subject, kernels: Sequence[KernelFile]) -> Iterator[Finding]:
    for kernel in (kernel for kernel in kernels if not kernel.entries):
        files = subject.folder.with_headers([kernel.file])
        defined = [each for file in files for each in file.definitions]
        macros = {each.name for each in defined if each.text.startswith("#")}
        other = next(kernel.file.calls(_ENTRY), None)
        if other and other.match[1] not in macros and all(each.name != kernel.function for each in defined):
            message = f"the kernel's entry is `{other.match[1]}`, but the build calls `{kernel.function}`"
            hint = f"rename it, or state its name in the def as `{FUNCTION}`"
            yield lints.KERNEL_ENTRY_NAME.at(other.position, message, hint, [Related(subject.position, "the def")])


def _wrong_count(entry: Call, soc: DefSoc) -> Finding:
    passed = _passed(soc)
    message = f"`{entry.match[1]}` has {counted(len(entry.arguments), 'parameter')}, but the build passes "
    message += f"{len(passed)}: {listing((f'`{name}`' for name in passed), most=40)}"
    hint = "give it a `GM_ADDR` for each, also for optional ports"
    return lints.KERNEL_ENTRY_COUNT.at(entry.position, message, hint, [Related(soc.position, "the def")])


def _wrong_order(entry: Call, soc: DefSoc) -> Finding | None:
    """A parameter is out of place if it is named after another port, whose own parameter is named otherwise."""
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
