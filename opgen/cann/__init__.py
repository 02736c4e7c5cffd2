"""Facts about CANN, as tables: dtypes, formats, attr types, SoCs, and the limits of its tools.

A SoC is a family of chips, such as ascend910b. GE is CANN's graph engine. A kernel computes in its core's unified
buffer (UB), and copies to and from the chip's global memory (GM). SIMT is the model of many threads that newer SoCs
offer beside vector calls.
"""
