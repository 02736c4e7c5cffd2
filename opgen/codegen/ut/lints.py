"""The lint rules for the generated unit tests."""

from opgen.diagnostics import LintRule

NO_VALID_CALL = LintRule(
    "no-valid-call",
    "warning",
    "opgen found no call that the rules accept for a row, so the generated tests leave that row out. Either the rules "
    "exclude it, or they are beyond the search. One small valid case gives the search a start for every row.",
)
