"""The C++ printer of rules. Every kind of file that evaluates a rule prints it through `RuleBody`."""

from opgen.codegen.pasted_rules.body import RuleBody, shape_rule
from opgen.codegen.pasted_rules.library import Helpers, helpers
from opgen.codegen.pasted_rules.readers import ContextReader, Reader, output_slots

__all__ = ["ContextReader", "Helpers", "Reader", "RuleBody", "helpers", "output_slots", "shape_rule"]
