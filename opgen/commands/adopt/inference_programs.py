"""The two programs that `opgen adopt` compares: the hand-written inference, and what would replace it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from posixpath import dirname

from opgen.adopt.readers.code.file import CodeFile, open_code
from opgen.codegen.job import File, Job
from opgen.commands.adopt.inference_files import HandWritten
from opgen.commands.adopt.proposal import Request
from opgen.native import stand_in
from opgen.native.probing import Prober
from opgen.native.toolchain import BuildError, Program, Toolchain
from opgen.workspace.files import joined

_UNIT = "inference.cpp"
_MOST_SHARED = 20
_DECLARED_ONLY = {
    "util/fp16.h": "#pragma once\nnamespace Ops::Base { struct fp16_t { fp16_t(float); uint16_t val; }; }\n"
}
"""Headers that the repos' helpers include for the sake of tiling. Inference that does use one fails to link."""
_COMMON_HEADERS = ("", "common/inc", "common/inc/op_api", "include")
"""Where the repos' builds find headers, from the operator's folder or from one above it."""


def generated_program(job: Job, files: Sequence[File]) -> Program:
    """Its sources are one unit, which compiles faster."""
    texts = {file.path: file.text for file in files}
    unit = stand_in.includes(path for path in texts if path.endswith(".cpp"))
    is_shared = any(dirname(path).startswith("../") for path in texts if path.endswith(".cpp"))
    place = job.layout.folder(job.op) if is_shared else ""
    return Program({**texts, _UNIT: unit}, [_UNIT], place=place, prelude=[_UNIT])


def hand_written_prober(
    request: Request, files: Sequence[HandWritten], toolchain: Toolchain
) -> tuple[Prober, list[Program]]:
    """With the sources of others that it needs to link, which stay as they are. Raises BuildError."""
    roots = _roots(request)
    own = _in_place([file.code.path for file in files], roots)
    try:
        return Prober(request.op, own, toolchain), []
    except BuildError as error:
        sources = _sources_of_headers([file.code for file in files], roots)
        if error.unit is not None or not sources:
            raise
    shared = [_in_place(sources, roots)]
    return Prober(request.op, replace(own, linked=shared), toolchain), shared


def rests_program(request: Request, texts: Mapping[str, str]) -> Program:
    """What stays of the hand-written files. `texts` are by their paths in the operator's folder."""
    beside = [Path(joined(request.folder, path)).resolve().parent for path in texts]
    return _program(list(texts.values()), [*beside, *_roots(request)])


def _roots(request: Request) -> list[Path]:
    folder, top = request.folder.resolve(), request.spec.settings.out.resolve()
    above = [each for each in (folder, *folder.parents) if each.is_relative_to(top)]
    return [each / below for each in above for below in _COMMON_HEADERS if (each / below).is_dir()]


def _in_place(sources: Sequence[Path], roots: Sequence[Path]) -> Program:
    """Each source is compiled where it lies, so that it finds what it includes by relative paths."""
    return _program([stand_in.includes([path.resolve().as_posix()]) for path in sources], roots)


def _program(texts: Sequence[str], roots: Sequence[Path]) -> Program:
    units = {f"unit_{at}.cpp": stand_in.includes(_DECLARED_ONLY) + text for at, text in enumerate(texts)}
    return Program({**units, **_DECLARED_ONLY}, list(units), include_after=roots, prelude=list(units), sanitize=False)


def _sources_of_headers(files: Sequence[CodeFile], roots: Sequence[Path]) -> list[Path]:
    """The sources that lie beside the headers which the files reach, and are named like them."""
    seen, waiting = {file.path.resolve() for file in files}, list(files)
    sources: list[Path] = []
    while waiting and len(sources) < _MOST_SHARED:
        for header in _headers(waiting.pop(), roots):
            for path in (header, header.with_suffix(".cpp")):
                if path not in seen and path.is_file():
                    seen.add(path)
                    waiting.append(open_code(path))
                    sources += [path] if path.suffix == ".cpp" else []
    return sources


def _headers(file: CodeFile, roots: Sequence[Path]) -> Iterator[Path]:
    for name in file.includes:
        places = (root / name for root in (file.path.parent, *roots))
        if name not in stand_in.headers() and (found := next(filter(Path.is_file, places), None)):
            yield found.resolve()
