"""Binds a call to the prototype, and infers its dtypes and shapes. Nothing here imports NumPy.

`calls` describes a call, and `inference` is the way in. The same rules run on concrete dims (`shapes`), on ranges of
dims (`ranges` and `refining`) and on named dims (`symbols`).
"""
