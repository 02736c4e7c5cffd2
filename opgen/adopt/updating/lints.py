"""Why `import --update` could not merge, and what it gave up."""

from opgen.diagnostics import LintRule

MERGE_CONFLICT = LintRule(
    "merge-conflict",
    "error",
    "`opgen import --update` found that the spec and a file differ, and that both have changed or that it cannot tell "
    "which has. It writes nothing for this operator. Make them agree, or take the file's side with `--force`.",
    fatal=True,
)
CANNOT_UPDATE = LintRule(
    "cannot-update",
    "error",
    "`opgen import --update` cannot take a file's change into the spec: the file holds conflict markers or is not "
    "understood, or the change breaks a rule or a case of the spec. It writes nothing for this operator.",
    fatal=True,
)
GIVEN_BACK = LintRule(
    "given-back",
    "warning",
    "A hand-written file has replaced an adopted one, and the spec cannot regenerate it. `opgen import --update` has "
    "taken its kind out of the spec's `generate`, so the file is yours again.",
)
