"""Arguments in, findings out; no logic."""
