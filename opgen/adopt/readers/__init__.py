"""Readers of the hand-written files of an operator folder. They execute nothing and keep positions."""
