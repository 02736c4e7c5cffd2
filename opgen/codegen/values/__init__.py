"""Prints lowered values as C++: one element at a time for the host and SIMT, and as vector calls."""
