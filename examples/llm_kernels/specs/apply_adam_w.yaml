op: ApplyAdamW
category: optim
summary: The weights after one step of Adam with decoupled weight decay.

types:
  T: [float16, bfloat16, float32]

inputs:
  var: {dtype: T, doc: The weights.}
  grad: {dtype: T}
  m: {dtype: T, doc: The running mean of the gradient.}
  v: {dtype: T, doc: The running mean of its square.}

attrs:
  lr: {type: float}
  beta1: {type: float}
  beta2: {type: float}
  weight_decay: {type: float}
  epsilon: {type: float, default: 1e-8}
  step: {type: int, default: 1}
  maximize: {type: bool, default: false, doc: Reverses the step and its decay.}

let:
  first: (beta1 * m + (1 - beta1) * grad) / (1 - beta1 ** step)
  second: (beta2 * v + (1 - beta2) * grad * grad) / (1 - beta2 ** step)
  direction: first / (sqrt(second) + epsilon)
  # Without decay an infinite weight must not meet a factor of 0.
  update: direction if weight_decay == 0 else direction + var * weight_decay

checks:
  - var.shape == grad.shape == m.shape == v.shape
  - step >= 1

outputs:
  y:
    dtype: T
    shape: var.shape
    value: var + update * (lr if maximize else -lr)

socs: [ascend910b, ascend950]
