"""The domain of symbols: a dim is an expression over the names of the inputs' dims. It alone imports SymPy."""
