"""Values on NumPy. `op.run` executes the very source that golden.py holds, so the two cannot drift apart."""
