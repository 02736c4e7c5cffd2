"""Compiles and runs generated C++ without a CANN install."""
