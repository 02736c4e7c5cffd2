"""The C++ printer of rules. Every kind of file that evaluates a rule prints it through `RuleBody`."""

from opgen.codegen.rules.body import RuleBody, shape_rule
from opgen.codegen.rules.readers import ContextReader, Reader

__all__ = ["ContextReader", "Reader", "RuleBody", "shape_rule"]
