"""Composition: reads `uses`, and replaces each call of a used operator by that operator's own rules."""
