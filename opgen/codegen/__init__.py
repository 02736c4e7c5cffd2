"""Model to text in memory: one module per kind of file, layouts as data, the C++ printer of rules."""
