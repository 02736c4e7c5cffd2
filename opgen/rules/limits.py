"""The limits on a rule and on what it may compute. Both back ends take them from here."""

MAX_TEXT = 4000
"""Characters in one rule."""
MAX_DEPTH = 100
"""Levels of nesting in one rule, the lets that it uses included."""
MAX_NODES = 10_000
"""Operations in one rule."""
MAX_GENERATOR_DEPTH = 3
MAX_TUPLE_DEPTH = 2
MAX_LENGTH = 4096
"""Items in a tuple that a rule computes or reads with `.value`."""
MAX_STEPS = 4_000_000
"""Work in one call: ten steps for an operation, one for a tuple's item. Python counts it, so that no command hangs."""
MAX_TRIED_TENSORS = 8192
"""Bounds the work of refining a call's ranges: the number of trials of its rules, times the number of its inputs."""
MAX_PATHS = 256
"""Paths that are tried through a rule that compares named dims. A path takes each such comparison one way."""
MAX_ASSUMPTIONS = 256
"""Comparisons of named dims whose outcome one path may assume."""
MAX_RANK = 25
"""What a `gert::Shape` holds."""

INT_MIN = -(2**63)
INT_MAX = 2**63 - 1
