"""Runs generated kernels on the CPU, through stand-ins for Ascend C, SIMT and GE, against the reference runtime."""

from opgen.native.kernels.check import check_kernels

__all__ = ["check_kernels"]
