op: CrossEntropyLoss
category: loss
summary: The negative log-probability that a softmax over axis 1 gives to each target class.

types:
  T: [float16, bfloat16, float32]

inputs:
  x: {dtype: T, doc: "Logits: [batch, classes, ...]"}
  target:
    dtype: int64
    sample: {range: [0, "x.shape[1] - 1"]}
    doc: "Classes: [batch, ...]"

attrs:
  reduction: {type: string, default: mean, choices: [none, mean, sum]}
  ignore_index: {type: int, default: -100, doc: A target that has no loss and does not count in the mean.}

let:
  classes: expand_dims(target, 1)
  counts: classes != ignore_index
  losses: where(counts, -take_along_axis(log_softmax(x, 1), where(counts, classes, 0), 1), 0)
  # One sum serves every reduction, so the kernel has the softmax once. For `none` it only drops the axis of classes.
  axes: (1,) if reduction == 'none' else tuple(range(x.rank))
  count: sum(counts.astype(float32), axes)

checks:
  - x.rank >= 2 and x.shape[1] > 0
  - target.shape == reduce(x.shape, (1,), False)

outputs:
  loss:
    dtype: T
    shape: target.shape if reduction == 'none' else ()
    value: sum(losses, axes) / where(reduction == 'mean', count, 1)

socs: [ascend910b, ascend950]  # opgen: ignore[slow-kernel]
