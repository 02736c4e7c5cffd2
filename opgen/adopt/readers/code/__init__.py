"""Looks up calls, constants and registrations in inference, tiling, kernel and L0 code.

Such code cannot be parsed whole without CANN's headers: its logging macros take statements as arguments, and kernels
have keywords of their own. So these readers go by words and brackets, and parse only what they evaluate.
"""
