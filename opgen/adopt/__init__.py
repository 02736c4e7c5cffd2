"""Reads hand-written C++, JSON and ini: import and audit."""
