"""Computes `value` rules on NumPy. They are printed as Python source, which opgen executes and golden.py holds."""
