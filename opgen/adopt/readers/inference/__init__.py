"""Reads hand-written `InferShape` and `InferDataType` functions as rules, without compiling or running them."""
