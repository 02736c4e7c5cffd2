"""Compares an operator's inference, tiling, kernel and L0 code with its def."""
