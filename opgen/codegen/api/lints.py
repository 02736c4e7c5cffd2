"""The lint rules for the aclnn API and the PyTorch plugin."""

from opgen.diagnostics import LintRule

API_NOT_GENERATED = LintRule(
    "api-not-generated",
    "warning",
    "The spec has something that the aclnn API or the PyTorch plugin cannot pass, so that kind of file is not written. "
    "Write it by hand, and leave the kind out with `generate: {except: [...]}`.",
)
