"""One YAML spec as the source of every file of a CANN operator."""

__version__ = "0.1.0"
