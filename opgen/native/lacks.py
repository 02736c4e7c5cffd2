"""Tells code that needs a part of CANN which the stand-in lacks from code that is simply wrong.

Only the compiler's first error counts. It must be about a name that CANN has, and that the stand-in has nowhere.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath

_FOLDER = Path(__file__).parent
_CANN_SCOPE = re.compile(r"\b(?:AscendC|gert|ge|fe|ops|platform_ascendc|matmul_tiling|Ops|standin)\b")

# Each as g++ and as clang++ say it.
_HEADER = re.compile(r"fatal error: '?([^':\n]+)(?:: No such file|' file not found)")
_MEMBER = re.compile(
    r"'(?P<scope>[^']+)'(?: \{aka '[^']+'\})? has no member named '(?P<name>\w+)'"
    r"|'(?P<name2>\w+)' (?:is not a member of|in namespace|in) '(?P<scope2>[^']+)'"
    r"|no (?:member|type|template) named '(?P<name3>\w+)' in (?:namespace )?'(?P<scope3>[^']+)'"
)
_NAME = re.compile(
    r"'(?:[\w:]*::)?(\w+)' (?:was not declared|has not been declared|does not name|is not a (?:namespace|template))"
    r"|(?:no arguments to|undeclared identifier|unknown type name|no template named) '(\w+)'"
)
# An unknown macro or keyword looks like wrong syntax, so only the line of code shows its name.
_SYNTAX = re.compile(r"error: (?:expected|a type specifier is required|C\+\+ requires a type)")
_CODE_LINE = re.compile(r"(?:\s*\d+ \|)?\s*(?:using namespace (?:\w+::)*|(?:inline|static) )?(\w+)")
_NOT_CODE = re.compile(r'//[^\n]*|"[^"\n]*"')


@cache
def _cann_names() -> dict[str, frozenset[str]]:
    _, *parts = re.split(r"^\[(\w+)\]$", (_FOLDER / "stand_in/cann_names.txt").read_text(), flags=re.MULTILINE)
    return {section: frozenset(text.split()) for section, text in zip(parts[::2], parts[1::2], strict=True)}


@cache
def _own_names(folder: str) -> frozenset[str]:
    texts = (_NOT_CODE.sub("", path.read_text("utf-8")) for path in (_FOLDER / folder).rglob("*.h"))
    return frozenset(name for text in texts for name in re.findall(r"\w+", text))


def _unknown_names(error: str, code: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it is sought inside one of CANN's classes or namespaces."""
    if match := _MEMBER.search(error):
        found = {group.rstrip("23"): text for group, text in match.groupdict().items() if text}
        if _CANN_SCOPE.search(found["scope"]):
            yield found["name"], True
    elif match := _NAME.search(error):
        yield match[1] or match[2], False
    elif _SYNTAX.search(error) and (match := _CODE_LINE.match(code)):
        yield match[1], False


def lack_in(error: str, code: str, is_kernel: bool) -> str | None:
    """What is lacking, as in "the name `Mmad`". `error` is the line that reports it, and `code` the next."""
    known = _cann_names()
    if match := _HEADER.search(error):
        # A kernel's own headers lie beside it, and are often named as CANN's are.
        path = PurePosixPath(match[1])
        is_elsewhere = path.parts[0] != ".." and not path.parts[0].startswith("arch") and len(path.parts) > 1
        is_canns = path.name in known["headers"] and (is_elsewhere or not is_kernel or path.name.startswith("kernel_"))
        return f"the header `{path}`" if is_canns else None
    own = _own_names("kernels/device" if is_kernel else "stand_in/include")
    for name, is_member in _unknown_names(error, code):
        # In a BEGIN_TILING_DATA_DEF, CANN's structs have accessors for their members.
        is_accessor = name.startswith(("set_", "get_")) and "AscendC::tiling::" in error
        if name not in own and (name in known["names"] or (is_member and name in known["members"]) or is_accessor):
            return f"the name `{name}`"
    return None
