"""What importing one operator gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from opgen.adopt.importing.lints import CANNOT_IMPORT, CannotImport
from opgen.adopt.importing.words import Words
from opgen.codegen.layouts import PROJECT
from opgen.diagnostics import Finding, Position
from opgen.spec.lints import UNKNOWN_SOC
from opgen.spec.loader import Loaded, load_spec
from opgen.spec.model import Operator
from opgen.spec.write import Document, dump_spec

PLUGINS = {"tf_plugin": "tensorflow", "onnx_plugin": "onnx"}
"""The kinds of plugin, each with its key under `frameworks` in a spec."""


class Fate(Enum):
    ADOPTED = "adopted"
    ABSENT = "absent"
    DISAGREES = "faulty or at odds with the def"
    SAYS_MORE = "more than a spec can say"
    UNREAD = "not understood"
    FOREIGN = "for another operator"
    MISNAMED = "named differently"


@dataclass(frozen=True)
class Verdict:
    """Whether opgen takes one hand-written file over."""

    kind: str
    """`proto`, `def`, `binary/<soc>`, `tf_plugin` or `onnx_plugin`."""
    fate: Fate
    path: str = ""
    """Inside the operator's folder."""
    reason: str = ""
    """Why it is not adopted; or what regenerating an adopted file will correct."""
    words: Words = field(default_factory=Words)
    """The comments of an adopted file."""

    @property
    def licence(self) -> str:
        """What the regenerated file goes on opening with: the licence, and any notices."""
        return self.words.opening

    @property
    def is_refusal(self) -> bool:
        return self.fate not in (Fate.ADOPTED, Fate.ABSENT)


@dataclass(frozen=True)
class Imported:
    origin: Position
    """Of the op type in the def or in the JSON file."""
    folder: str
    """`<category>/<name>`, which names the spec too. With a `host_folder` below op_host, the name ends in that."""
    text: str
    verdicts: tuple[Verdict, ...] = ()
    source_folder: Path | None = None
    is_in_project: bool = False
    """Whether `source_folder` is shared, as the top of a project is. The operator then has the folder `ops/<name>`."""
    op: str = ""
    """The op type, for an operator of a repo."""
    has_frameworks: bool = False
    warnings: tuple[Finding, ...] = ()
    base: Mapping[str, str] = field(default_factory=dict)
    """The fingerprints of the files, from which `import --update` later merges. See `Record.base`."""

    @property
    def record_folder(self) -> Path:
        """Where `generate` keeps the operator's record."""
        assert self.source_folder
        return self.source_folder / "ops" / self.folder.rpartition("/")[2] if self.is_in_project else self.source_folder

    def recorded(self, verdict: Verdict) -> str:
        """How a record names the file."""
        return PROJECT + verdict.path if self.is_in_project else verdict.path


def loaded(document: Document, path: str = "") -> Loaded:
    """Loads the document as a spec. An unknown SoC is allowed, as a def may be for a chip that is newer than opgen."""
    return load_spec(dump_spec(document).encode(), path, frozenset([UNKNOWN_SOC.name]))


def checked(document: Document, origin: Position) -> Operator:
    """What the document's text loads as. Raises CannotImport with the spec's errors, placed at `origin`."""
    spec = loaded(document, origin.path)
    if spec.op is None:
        errors = (finding for finding in spec.findings if finding.severity == "error")
        raise CannotImport(
            *(CANNOT_IMPORT.at(origin, f"{error.message} [{error.rule}]", error.hint) for error in errors)
        )
    return spec.op
