import re

import numpy as np

from opgen.rules.check_calls import signature
from opgen.rules.operations import OPERATIONS
from opgen.rules.value_functions import OTHER_SPELLINGS, VALUE_FUNCTIONS
from tests.support.checkout import ROOT

PAGE = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")


def test_the_page_lists_each_value_function_with_its_parameters():
    rows = re.findall(r"^\| (`.*`) \| `(.*)` \|$", PAGE.partition("## Values")[2], re.MULTILINE)
    listed = {name.strip("`"): parameters for names, parameters in rows for name in names.split(", ")}

    assert listed == {name: signature(function.parameters) for name, function in VALUE_FUNCTIONS.items()}
    assert [name for name in OTHER_SPELLINGS if f"`{name}`" not in PAGE] == []


def test_the_page_lists_each_shape_function_with_its_parameters():
    calls = [f"`{name}({signature(each.signature[0])})`" for name, each in OPERATIONS.items() if each.signature]

    assert [call for call in calls if call not in PAGE] == []


def test_value_functions_have_numpys_names():
    assert {name for name in VALUE_FUNCTIONS if not hasattr(np, name) and not hasattr(np.ndarray, name)} == {
        *("rsqrt", "sigmoid", "erf", "relu", "silu", "gelu", "gelu_tanh"),
        *("softmax", "log_softmax", "topk", "scatter"),
    }
