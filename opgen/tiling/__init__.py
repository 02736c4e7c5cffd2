"""Tiling in Python: the same refusals, keys, data and splits as the generated C++.

`plan` decides what an operator's tiling must do, and the C++ is generated from that too. `compute` carries the plan out
for one call.
"""
