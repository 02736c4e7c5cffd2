"""The expression language: parse, type-check, evaluate."""
