"""YAML (specs and settings) to a frozen, checked model, and back."""
