"""Nodes to the model, one module per section. Readers report what is wrong and go on with what is sound."""
