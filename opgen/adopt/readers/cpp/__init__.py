"""Evaluates the part of C++ that operator definitions are written in, with no compiler and in bounded time."""
