"""The outcomes that every native check can end in."""

from opgen.native.messages import explain_absence, explain_build
from opgen.native.sources import Sources
from opgen.native.toolchain import BuildError
from opgen.runtime.outcomes import Outcome
from opgen.spec.model import Operator


def gap(name: str, op: Operator, reason: str) -> Outcome:
    """A skip that leaves some of the operator's code untested, which `--strict` turns into a failure."""
    return Outcome(name, "skipped", reason, position=op.position, is_gap=True)


def failed(name: str, op: Operator, message: str) -> Outcome:
    return Outcome(name, "failed", message, position=op.position)


def unbuilt(name: str, op: Operator, error: BuildError, sources: Sources, is_hand_written: bool) -> Outcome:
    """A build that has failed. Hand-written code may need more than is here, but generated code must always build."""
    absence = explain_absence(error, sources) if is_hand_written else None
    return gap(name, op, absence) if absence else failed(name, op, explain_build(error))
