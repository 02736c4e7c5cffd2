"""Infers and executes on NumPy; derives and runs cases."""
