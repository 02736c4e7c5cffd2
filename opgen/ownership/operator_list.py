"""Plans the list of all operators."""

from collections.abc import Sequence

from opgen.codegen.operator_list import OPERATOR_LIST, ListEntry, operator_list
from opgen.ownership.changes import ChangePlan
from opgen.ownership.sealed import plan_sealed
from opgen.spec.model.settings import Settings


def list_plan(entries: Sequence[ListEntry], settings: Settings, force: bool) -> ChangePlan:
    plan = ChangePlan(str(settings.out), "")
    if not entries or any(entry.has_readme for entry in entries):
        text = f"{operator_list(entries, settings)}\n" if entries else None
        plan_sealed(plan, OPERATOR_LIST, text, "the operator list", force)
    plan.finish()
    return plan
