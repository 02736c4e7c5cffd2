"""Plans the Python package of the PyTorch operators: its module is opgen's, and the files around that are starters."""

import os
from collections.abc import Collection, Iterator, Sequence

from opgen.codegen.python_package import IMPORT, MODULE, PACKAGES, Function, module, plugins_in, starters
from opgen.ownership.changes import Change, ChangePlan
from opgen.ownership.folder import left_behind
from opgen.ownership.sealed import is_sealed, plan_sealed
from opgen.spec.model.settings import Settings
from opgen.workspace.files import read_file, shown
from opgen.workspace.record import digest


def package_plans(
    functions: Sequence[Function], settings: Settings, changed: Collection[str], force: bool
) -> Iterator[ChangePlan]:
    """`changed` are the paths that this run writes or removes."""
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
        if init is not None and b"_operators" not in init:
            plan.advice = f"end {shown(plan.path_of('__init__.py'))} with `{IMPORT}`, to offer the generated functions"
        plan.finish()
        yield plan
    yield from _former_packages(functions, settings, changed)


def _former_packages(
    functions: Sequence[Function], settings: Settings, changed: Collection[str]
) -> Iterator[ChangePlan]:
    """Removes the module of a package that no spec uses any longer, since setup.py would still build it.

    A module stays while it lists a plugin that exists and that no other package has taken. It may belong to another
    project, or to a kind that is now left out.
    """
    packages, taken = {each.package for each in functions}, {each.plugin for each in functions}
    for path in sorted(settings.out.glob(f"{PACKAGES}/*/{MODULE}")):
        plan = ChangePlan(str(settings.out), f"{PACKAGES}/{path.parent.name}")
        data = None if plan.folder in packages else read_file(path)
        if data is None or not is_sealed(data):
            continue
        others = (f"{plan.out}/{plugin}" for plugin in plugins_in(data) if plugin not in taken)
        if any(os.path.lexists(plugin) and plugin not in changed for plugin in others):
            continue
        plan.changes.append(Change(plan.path_of(MODULE), digest(data), None))
        if os.path.lexists(plan.path_of("__init__.py")):
            finding = left_behind(plan.position_of("__init__.py"))
            plan.findings += [finding] * (finding.rule not in settings.ignore)
        plan.finish()
        yield plan
