"""Lowers `value` to the typed expression of one output element, which every kernel back end prints.

It sits beside tiling, which needs to know how much UB a kernel takes. Nothing here imports NumPy.
"""
