"""Turns an operator's `value` into the plan of a kernel, which `codegen` then prints. Nothing here imports NumPy.

Start at `plan`, which chooses a kernel for each SoC. docs/architecture.md lists the steps that lead there. The package
is apart from `codegen` because tiling needs it too, to know how much UB a kernel takes.

"Row" has two meanings here. A `Row` is one of the spec's combinations of dtypes, and "for each row" means that. In a
loop, as in the level "rows", a row is the run of elements that one result of a reduction combines. A *lane* is the
place of one element in a buffer in UB.
"""
