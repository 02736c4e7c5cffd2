"""Binds a call to the prototype, and infers its dtypes and shapes. Nothing here imports NumPy."""
