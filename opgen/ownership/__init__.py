"""What `generate` may write in the output folder, and writing it.

A run first plans and then writes. `planning` makes the plan for one spec: `outputs` says what the spec yields, and
`folder` compares that with the disk and the record. `orphans`, `shared`, `operator_list` and `python_package` plan what
belongs to no single spec. Only `changes` writes.
"""
