op: Joined
summary: Has a list that must hold a tensor, between two that need not.
inputs:
  before: {dtype: float32, kind: dynamic}
  items: {dtype: float32, kind: dynamic}
  after: {dtype: float32, kind: dynamic}
checks:
  - len(items) > 0
  - all(t.rank == 1 for t in before) and all(t.rank == 1 for t in after)
outputs:
  y: {dtype: float32, shape: "(sum(t.shape[0] for t in before) + items[0].size + sum(t.shape[0] for t in after),)"}
socs: ascend950
cases:
  plain: {inputs: {before: [[2]], items: [[3, 2]], after: [[4], [5]]}}
  alone: {inputs: {before: [], items: [[3]], after: []}}
