"""Symbolic inference on the stand-in, which compares it with shape inference on the calls of the gtest file.

A difference fails the case that shows it. What is left for this module is to say whether anything was compared.
"""

import re
from dataclasses import replace
from pathlib import Path

from opgen.native import stand_in
from opgen.native.gtest import CASE_SECONDS
from opgen.native.toolchain import Program, Toolchain
from opgen.runtime.outcomes import Outcome

# Only a program that asks for them has these, as a file that tests for them must otherwise compile to nothing.
_HEADERS = ("exe_graph/runtime/infer_symbol_context.h", "graph/symbolizer/symbolic.h")
_COMPARED = re.compile(r"^@symbols agrees (\d+) ", re.MULTILINE)


def with_symbols(program: Program) -> Program:
    """The program as a toolkit that has symbolic inference would build it."""
    headers = dict.fromkeys(_HEADERS, stand_in.includes(["standin/symbols.h"]))
    return replace(program, files={**program.files, **headers}, libraries=(*program.libraries, "symbols"))


def symbols_outcome(toolchain: Toolchain, executable: Path) -> Outcome:
    output = toolchain.run(executable, ["0", str(CASE_SECONDS)]).output
    if "@symbols differs" in output:
        return Outcome("symbolic", "failed", "it differs from shape inference: see the cases of native/inference")
    if compared := sum(map(int, _COMPARED.findall(output))):
        return Outcome("symbolic", "passed", f"it agrees with shape inference on {compared} calls")
    why = "it declines every valid case" if "@symbols declined" in output else "no case runs shape inference on numbers"
    return Outcome("symbolic", "skipped", f"it compiles, but {why}")
