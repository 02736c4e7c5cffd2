"""What the module of a kind is asked, and what it answers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from opgen.diagnostics import Finding
from opgen.spec.model import Operator
from opgen.spec.write import KeyPath
from opgen.workspace.discovery import SpecFile
from opgen.workspace.record import RecordEntry

if TYPE_CHECKING:
    from opgen.native.toolchain import Toolchain


@dataclass(frozen=True)
class Request:
    spec: SpecFile
    op: Operator
    """As the spec is now, without the kind in its `generate`."""
    kind: str
    accepted: Collection[str]
    """The lint rules of the differences that the user accepts."""
    toolchain: Callable[[], "Toolchain"]
    """Gives the same one for the whole run. Raises CannotRun where there is no compiler."""

    @property
    def folder(self) -> Path:
        """The operator's folder, which holds its record."""
        return self.spec.settings.out / self.spec.folder_of(self.op)


@dataclass(frozen=True)
class Proposal:
    """Paths are as the record has them: relative to the operator's folder."""

    findings: Sequence[Finding] = ()
    """An error among them refuses the handover."""
    kinds: Sequence[str] = ()
    """Those that the spec generates from now on. Empty where there is nothing to hand over."""
    generate_keys: Mapping[str, str] = field(default_factory=dict)
    """What else the spec's `generate` must say."""
    replaced: Mapping[str, RecordEntry] = field(default_factory=dict)
    """The hand-written files that `generate` may overwrite or remove, each as `adopted_entry` describes it."""
    written: Mapping[str, bytes | None] = field(default_factory=dict)
    """Files that stay the user's, with their new contents. None removes one."""
    spec_comments: Mapping[KeyPath, Sequence[str]] = field(default_factory=dict)
    """Words of the files that would otherwise be lost: lines without their `#`, to add above keys of the spec."""
    outdated_comments: Sequence[str] = ()
    """How the remarks begin that `import` left at the end of the spec, and that no longer hold."""
    remarks: Sequence[str] = ()
    """For the user: what was compared, and what changes."""

    @property
    def is_refused(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)
