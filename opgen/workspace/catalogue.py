"""Every lint rule of the package, gathered from the modules whose names end in `lints.py`."""

import textwrap
from functools import cache
from importlib import import_module
from pathlib import Path

from opgen.diagnostics import LintRule, did_you_mean, lint_rules_of
from opgen.workspace.errors import CannotRun

_PACKAGE = Path(__file__).parent.parent
_WIDTH = 100

_SECTIONS = {
    "spec": "Specs and settings",
    "rules": "Rules and values",
    "runtime": "Running specs",
    "graph": "Models",
    "codegen": "Generated code",
    "workspace": "Projects and ownership",
    "commands": "Breaking changes",
    "adopt": "Hand-written files",
    "native": "Native tests",
}

_PAGE_OPENING = """\
# Lint rules

<!-- Printed by `opgen explain --markdown`. The text lives in the modules named *lints.py. -->

Every finding names one of these rules, and `opgen explain RULE` prints its entry. Errors fail a command; warnings
fail it only with `--strict`. A rule is switched off for a project under `lint.ignore` in [opgen.yaml](settings.md),
or for one line of a spec by the comment `# opgen: ignore[rule]`. Those marked "always on" cannot be switched off.
"""


@cache
def _rules_of(package: str) -> dict[str, LintRule]:
    paths = sorted((_PACKAGE / package).rglob("*lints.py"))
    names = [".".join(("opgen", *path.relative_to(_PACKAGE).with_suffix("").parts)) for path in paths]
    return dict(sorted(lint_rules_of(*map(import_module, names)).items()))


def all_lint_rules() -> dict[str, LintRule]:
    return {name: rule for package in _SECTIONS for name, rule in _rules_of(package).items()}


def _sections() -> dict[str, list[LintRule]]:
    """A rule that several packages use is listed under the first."""
    unlisted = all_lint_rules()
    sections = {
        title: [unlisted.pop(name) for name in _rules_of(package) if name in unlisted]
        for package, title in _SECTIONS.items()
    }
    return {title: rules for title, rules in sections.items() if rules}


def _standing(rule: LintRule) -> str:
    return f"{rule.severity}, always on" if rule.fatal else rule.severity


def _wrapped(explanation: str, width: int) -> str:
    """Indented paragraphs are examples, and keep their lines."""
    paragraphs = explanation.strip().split("\n\n")
    return "\n\n".join(
        text if text.startswith("  ") else textwrap.fill(" ".join(text.split()), width, break_on_hyphens=False)
        for text in paragraphs
    )


def explanation(name: str) -> str:
    rules = all_lint_rules()
    rule = rules.get(name.strip().lower().replace("_", "-"))
    if rule is None:
        raise CannotRun(f"`{name}` is not a lint rule", did_you_mean(name, rules, "`opgen explain` lists them"))
    return f"{rule.name} ({_standing(rule)})\n\n{_wrapped(rule.explanation, _WIDTH)}"


def overview() -> str:
    """Each rule on one line, with the first sentence of its explanation."""
    width = max(map(len, all_lint_rules()))
    blocks = []
    for title, rules in _sections().items():
        lines = [f"  {rule.name:<{width}}  {rule.severity:<7}  {_summary(rule)}" for rule in rules]
        blocks.append("\n".join([title, *lines]))
    return "\n\n".join(blocks)


def _summary(rule: LintRule) -> str:
    return " ".join(rule.explanation.split()).partition(". ")[0].removesuffix(".") + "."


def reference_page() -> str:
    """The text of docs/lint-rules.md."""
    blocks = [_PAGE_OPENING.rstrip()]
    for title, rules in _sections().items():
        blocks.append(f"## {title}")
        for rule in rules:
            blocks += [f"### {rule.name}", _wrapped(f"*{_standing(rule).capitalize()}.* {rule.explanation}", 120)]
    return "\n\n".join(blocks)
