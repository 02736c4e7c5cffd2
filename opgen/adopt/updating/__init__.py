"""Merges what changed in an operator's files into its spec, for `import --update`.

The files are imported afresh (`reading`). That import and the spec are each broken into facts (`facts`), which are
merged against a base that the records keep (`merging`). The facts that the files won are then written into the spec's
document, which is its YAML as plain dicts and lists (`applying`). `opgen.commands.updating` runs these steps.
"""
