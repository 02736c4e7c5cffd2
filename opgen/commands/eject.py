"""`opgen eject`: makes the generated files of one kind the user's."""

from pathlib import Path

from opgen.cann.socs import SOCS
from opgen.diagnostics import did_you_mean
from opgen.ownership.changes import ChangePlan, apply
from opgen.ownership.ejecting import eject_plan
from opgen.ownership.locking import locked
from opgen.spec.model import KINDS
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput, CannotRun


def kind_named(spelling: str) -> str:
    kind = spelling.strip().lower().replace("-", "_")
    if kind in (*KINDS, *(f"binary/{soc}" for soc in SOCS)):
        return kind
    choices = [f"binary/{soc}" for soc in SOCS] if kind.startswith("binary/") else KINDS
    hint = "the kind comes before the spec" if Path(spelling).is_file() else did_you_mean(spelling, choices)
    raise CannotRun(f"`{spelling}` is not a kind of file that can be ejected", hint)


def eject(spec: SpecFile, kind: str) -> ChangePlan:
    """Ejects the kind, and returns the changes that it made. Raises BadInput."""
    with locked([spec.settings.out], exclusive=True):
        plan = eject_plan(spec, kind)
        if findings := plan.findings or apply(plan):
            raise BadInput(findings)
    return plan
