"""Reads a `*_proto.h`. `REG_OP` chains are not C++ until they are expanded, so this works on tokens."""

from opgen.adopt.readers.proto.read import read_proto

__all__ = ["read_proto"]
