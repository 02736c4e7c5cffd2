"""Plans the Python package of the PyTorch operators: its module is opgen's, and the files around that are starters."""

import os
from collections.abc import Iterator, Sequence

from opgen.codegen.api.lints import OPERATORS_NOT_IMPORTED
from opgen.codegen.python_package import IMPORT, MODULE, Function, module, starters
from opgen.ownership.changes import Change, ChangePlan
from opgen.ownership.sealed import plan_sealed
from opgen.spec.model.settings import Settings
from opgen.workspace.files import read_file


def package_plans(functions: Sequence[Function], settings: Settings, force: bool) -> Iterator[ChangePlan]:
    started: set[str] = set()
    for package in sorted({each.package for each in functions}):
        plan = ChangePlan(str(settings.out), package)
        own = [each for each in functions if each.package == package]
        plan_sealed(plan, MODULE, module(own, settings.license_header), "the module of the operators", force)
        is_new = any(change.found is None for change in plan.changes)
        for path, text in starters(own[0], settings.license_header).items():
            if path not in started and not os.path.lexists(f"{plan.out}/{path}"):
                plan.changes.append(Change(f"{plan.out}/{path}", None, text.encode(errors="backslashreplace"), True))
            started.add(path)
        init = read_file(plan.path_of("__init__.py")) if is_new else None
        if init is not None and b"_operators" not in init and OPERATORS_NOT_IMPORTED.name not in settings.ignore:
            message, hint = "the package does not offer the generated functions", f"end this file with `{IMPORT}`"
            plan.findings.append(OPERATORS_NOT_IMPORTED.at(plan.position_of("__init__.py"), message, hint))
        plan.finish()
        yield plan
