"""Tiling in Python: the same refusals, keys, data and splits as the generated C++."""
