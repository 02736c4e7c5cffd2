"""Compiles and runs an operator's C++, generated or hand-written, without a CANN install."""
