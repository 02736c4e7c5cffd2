"""Runs kernels on the CPU, through stand-ins for Ascend C, SIMT and GE, against the reference runtime."""
