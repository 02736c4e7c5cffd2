"""Reads a `*_def.cpp`: evaluates the constructor of each registered class against a model of CANN's library."""

from opgen.adopt.readers.opdef.read import read_def

__all__ = ["read_def"]
