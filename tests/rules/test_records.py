"""Every function's record is complete: each back end finds there a spelling that exists."""

import ast
import builtins
import inspect
import re
from functools import partial

import numpy as np
import pytest

from opgen.cann.socs import SOCS
from opgen.codegen.golden.support import support_for
from opgen.codegen.support import header_text
from opgen.rules import moves
from opgen.rules.operations import OPERATIONS, on_numbers
from opgen.rules.value_functions import VALUE_FUNCTIONS
from tests.support.checkout import ROOT


def text_under(*folders):
    return "".join(path.read_text("utf-8") for folder in folders for path in (ROOT / "templates" / folder).iterdir())


def is_copied(name):
    return any(text.startswith(f"def {name}(") for text in support_for([name])[1])


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_rule_function_has_every_spelling(name):
    function = OPERATIONS[name]
    spelt = re.match(r"\w*", function.cpp)[0] or f"operator{function.cpp}"
    is_enum = name in ("dtype_to_int", "format_to_int")
    assert is_enum or re.search(rf"(inline|friend) \S+ {re.escape(spelt)}\(", text_under("support"))
    if getattr(function.evaluate, "__module__", None) == moves.__name__:
        assert function.signature is None, "no rule can call it, so generated Python never does"
    elif function.python is None:
        assert is_copied(
            (function.evaluate.func if isinstance(function.evaluate, partial) else function.evaluate).__name__
        )
    else:
        assert function.python in (*dir(builtins), "not", "in", "[]", "[:]", "==", "!=", "<", "<=", ">", ">=")
    if function.signature:
        names = [parameter.name for parameter in function.signature[0]] + ["domain"] * function.takes_domain
        assert list(inspect.signature(function.evaluate).parameters) == names


@pytest.mark.parametrize("name", VALUE_FUNCTIONS)
def test_a_value_function_has_its_python(name):
    function = VALUE_FUNCTIONS[name]
    assert bool(function.python) != bool(function.formula)
    for spelling in filter(None, (function.python, function.any_numpy)):
        for node in ast.walk(ast.parse(spelling.format("a"))):
            assert not isinstance(node, ast.Name) or node.id in ("a", "np") or is_copied(node.id)
            assert not isinstance(node, ast.Attribute) or hasattr(np, node.attr)


@pytest.mark.parametrize("name", [name for name, function in VALUE_FUNCTIONS.items() if function.elementwise])
def test_an_elementwise_function_has_its_kernel_code(name):
    element = VALUE_FUNCTIONS[name].element
    spellings = [each for each in (element.floats, element.integers, element.bools, element.complexes) if each]
    assert [bool(spellings), bool(element.formula), element.is_structural].count(True) == 1
    helpers = [each.text for each in spellings if each.form == "call" and not each.text.startswith("std::")]
    kernel_code = text_under("support", "kernel", "values")
    assert [each for each in (*helpers, *filter(None, [element.float2])) if each not in kernel_code] == []
    assert all(each.text in VALUE_FUNCTIONS for each in spellings if each.form == "as")
    calls = {"Cast", "And", "Or", "Not"}.union(*(soc.instructions.calls for soc in SOCS.values() if soc.instructions))
    assert element.vector is None or (
        element.vector.name in calls and re.search(rf"\b{element.vector.name}\b", header_text("lanes"))
    )
    if any(each and each.form not in ("unchanged", "zero") for each in (element.floats, element.integers)):
        assert name in OPERATIONS or on_numbers(name) in OPERATIONS
