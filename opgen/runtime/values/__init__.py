"""Values on NumPy. `op.run` executes printed source, as golden.py does, with the evaluator's own operations."""
