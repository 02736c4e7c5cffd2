"""`opgen graph`: reads a model with the project's specs, and reports, runs or writes what follows from them."""
