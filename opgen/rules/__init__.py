"""The expression language: parse, type-check, evaluate.

`Scope` compiles text to a `Rule`, whose nodes are in `opgen.rules.tree`. `opgen.rules.evaluate` computes one in Python.
Code that needs a rule of its own writes no text: it makes a tree with `build` and `substitute`, and calls `Rule.of`.
"""

from opgen.rules.errors import EvaluationError, Problem, RuleError
from opgen.rules.rule import Rule, Want
from opgen.rules.scope import Scope
from opgen.rules.types import Type

__all__ = ["EvaluationError", "Problem", "Rule", "RuleError", "Scope", "Type", "Want"]
