"""Checks the names that a spec declares, and looks up the ones that it takes from CANN."""

import keyword
import re
from collections.abc import Iterable

from opgen.cann.dtypes import DTYPES, find_dtype
from opgen.cann.formats import FORMATS, find_format
from opgen.cann.names import CPP_KEYWORDS, GENERATED_PARAMETERS, MACROS, TAKEN_OP_TYPES, snake_case
from opgen.cann.socs import CURRENT_SOCS, RENAMED, find_soc
from opgen.diagnostics import did_you_mean
from opgen.spec import lints
from opgen.spec.nodes import YamlNode
from opgen.spec.report import Report

MAX_NAME_LENGTH = 100
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_FOLDER = re.compile(r"\w[\w.-]*")


def check_identifier(name: str, where: YamlNode, report: Report) -> bool:
    """Whether the name is well formed. A C++ keyword is reported, but is still a name."""
    if not _IDENTIFIER.fullmatch(name) or len(name) > MAX_NAME_LENGTH:
        hint = f"use up to {MAX_NAME_LENGTH} ASCII letters, digits and `_`, and do not start with a digit"
        report.add(lints.INVALID_NAME, where, f"`{name}` cannot be a name in C++", hint)
        return False
    if name in CPP_KEYWORDS or name in MACROS:
        what = "keyword" if name in CPP_KEYWORDS else "macro"
        report.add(lints.RESERVED_NAME, where, f"`{name}` is a C++ {what}", "choose another name")
    return True


def read_identity(root: YamlNode, report: Report) -> tuple[str, str, str]:
    """The op type, the name and the category. The last two cannot lead out of the output folder."""
    op = root.get("op", "")
    if root["op"] and check_identifier(op, root["op"], report) and op in TAKEN_OP_TYPES:
        report.add(lints.RESERVED_NAME, root["op"], f"`{op}` is a name that CANN's macros need", "choose another")
    if root["name"]:
        check_identifier(root["name"].text, root["name"], report)
    category = root.get("category", "").removesuffix("/")
    folders = category.split("/") if root.get("category") else []
    if not all(_FOLDER.fullmatch(folder) and len(folder.encode()) <= MAX_NAME_LENGTH for folder in folders):
        hint = "use folder names joined by `/`, such as `math` or `experimental/math`"
        report.add(lints.INVALID_NAME, root["category"], f"`{category}` is not a folder inside the output", hint)
    return op, root.get("name", snake_case(op)), category


def read_host_folder(node: YamlNode, report: Report) -> str:
    path = node.text.replace("\\", "/").removesuffix("/") if node else ""
    top, *below = path.split("/")
    if path and (top != "op_host" or not all(map(_FOLDER.fullmatch, below)) or len(path.encode()) > MAX_NAME_LENGTH):
        hint = "write `op_host`, or a folder below it such as `op_host/arch35`"
        report.add(lints.INVALID_NAME, node, f"`{path}` is not a folder for host code", hint)
    return path


def _generated_spellings(name: str, section: str) -> Iterable[str]:
    """Forms of the name that must be unique too."""
    yield re.sub(r"_+(.)", lambda match: match[1].upper(), name)
    if section in ("inputs", "outputs"):
        yield f"DTYPE_{name.upper()}"
    if keyword.iskeyword(name):
        yield f"{name}_"


def check_declared_names(root: YamlNode, report: Report) -> None:
    """Ports, attrs and lets share one namespace, in rules and in generated code."""
    declared: dict[str, YamlNode] = {}
    spellings: dict[str, YamlNode] = {}
    for section in ("inputs", "outputs", "attrs", "let"):
        for name, node in root[section].items():
            if (section == "outputs" and name in root["inputs"]) or not check_identifier(name, node.label, report):
                continue
            if name in declared:
                message = f"`{name}` is already declared"
                report.add(lints.DUPLICATE_NAME, node.label, message, "rename one of them", declared[name])
                continue
            declared[name] = node.label
            if name in GENERATED_PARAMETERS and section != "let":
                message = f"`{name}` collides with a parameter of {GENERATED_PARAMETERS[name]}"
                report.add(lints.RESERVED_NAME, node.label, message, "choose another name")
            for spelling in _generated_spellings(name, section):
                other = spellings.setdefault(spelling, node.label)
                if other is not node.label:
                    message = f"`{name}` and `{other.text}` both become `{spelling}` in generated code"
                    report.add(lints.RESERVED_NAME, node.label, message, "rename one of them", other)


def report_unknown(name: str, where: YamlNode, what: str, known: Iterable[str], report: Report) -> None:
    report.add(lints.UNKNOWN_NAME, where, f"`{name}` is not {what}", did_you_mean(name, known))


def _hint(text: str, known: Iterable[str], prefixes: str, otherwise: str) -> str:
    if re.search(r"[,，、/|\s]", text.strip()):
        return "write several values as a list, with ASCII commas: `[a, b]`"
    return did_you_mean(re.sub(prefixes, "", text, flags=re.IGNORECASE), known, otherwise)


def read_dtype(node: YamlNode, report: Report, also: Iterable[str] = ()) -> str | None:
    """`also` names what else could have stood here, for the suggestion."""
    dtype = find_dtype(node.text)
    if dtype is None:
        hint = _hint(
            node.text, [*DTYPES, *also], r"^(ge::)?dt_", "use a dtype such as `float16`, or declare it in `types`"
        )
        report.add(lints.UNKNOWN_DTYPE, node, f"`{node.text}` is not a dtype", hint)
    return dtype


def read_format(node: YamlNode, report: Report, also: Iterable[str] = ()) -> str | None:
    name = find_format(node.text)
    if name is None:
        hint = _hint(
            node.text, [*FORMATS, *also], r"^(ge::)?format_", "use a format such as `ND`, or declare it in `formats`"
        )
        report.add(lints.UNKNOWN_FORMAT, node, f"`{node.text}` is not a format", hint)
    return name


def read_soc(node: YamlNode, report: Report) -> str:
    """An unknown SoC keeps its name, for users who switch that finding off."""
    name = find_soc(node.text)
    if name is None:
        current = sorted(CURRENT_SOCS)
        hint = _hint(f"ascend{node.text}" if node.text[:1].isdigit() else node.text, current, "", "")
        if not report.add(lints.UNKNOWN_SOC, node, f"`{node.text}` is not a SoC", hint):
            check_identifier(node.text, node, report)
        return node.text.lower()
    if new_name := RENAMED.get(name):
        report.add(lints.RENAMED_SOC, node, f"`{name}` is an old name", f"use `{new_name}`")
    return name
