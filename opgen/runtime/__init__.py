"""Executes calls on NumPy, and compares their results."""
