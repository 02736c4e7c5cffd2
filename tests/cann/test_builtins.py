import re

from opgen.cann.builtins import builtin_apis, builtin_op_types

REPOS = ("ops-math", "ops-nn", "ops-cv", "ops-transformer")
NOT_SHIPPED = {"docs", "examples", "experimental", "scripts", "tests"}


def names_in(cann_sources, pattern, *globs):
    paths = (path for repo in REPOS for glob in globs for path in (cann_sources / repo).rglob(glob))
    shipped = (path for path in paths if NOT_SHIPPED.isdisjoint(path.relative_to(cann_sources).parts))
    return {name for path in shipped for name in re.findall(pattern, path.read_text("utf-8", "replace"), re.MULTILINE)}


def test_the_op_types_are_those_that_the_repos_register(cann_sources):
    assert builtin_op_types() == names_in(cann_sources, r"^\s*(?:REG_OP|OP_ADD)\(\s*(\w+)", "*proto*.h", "*_def*.cpp")


def test_the_apis_are_those_that_the_repos_declare_or_document(cann_sources):
    documented = {path.stem for repo in REPOS for path in (cann_sources / repo).glob("*/*/docs/aclnn*.md")}
    documented = {name for stem in documented for name in re.findall(r"aclnn[A-Z][A-Za-z0-9]*", stem)}
    documented -= {path.stem for repo in REPOS for path in (cann_sources / repo).glob("examples/*/docs/aclnn*.md")}
    assert builtin_apis() == documented | names_in(cann_sources, r"\b(aclnn\w+)GetWorkspaceSize", "aclnn*.h")
