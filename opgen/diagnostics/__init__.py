"""Findings with positions, and their printers.

Two modules that every reader of the user's files needs are here too: `source` decodes a file, and `walk` searches
folders.
"""

from opgen.diagnostics.finding import Finding, LintRule, Position, Related, Severity, lint_rules_of
from opgen.diagnostics.wording import did_you_mean, listing

__all__ = ["Finding", "LintRule", "Position", "Related", "Severity", "did_you_mean", "lint_rules_of", "listing"]
