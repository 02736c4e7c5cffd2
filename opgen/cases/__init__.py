"""Derives from a spec the calls that test it. Nothing here imports NumPy."""
