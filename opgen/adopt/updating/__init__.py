"""Merges what changed in an operator's files into its spec, for `import --update`."""
