op: ApplyRotaryPosEmb
category: attention
summary: Rotates pairs of elements in each head of a query and a key, by angles that depend on the position.

types:
  T: [float16, bfloat16, float32]

inputs:
  query: {dtype: T}
  key: {dtype: T, doc: It may have another number of heads.}
  cos: {dtype: T, doc: "[positions, pairs] or [batch, positions, pairs]"}
  sin: {dtype: T}

attrs:
  layout: {type: int, default: 0, choices: [0, 1], doc: "0 is [batch, positions, heads, size]; 1 has the heads second."}
  rotary_mode:
    type: string
    default: half
    choices: [half, interleaved]
    doc: Whether a pair has an element of each half of the head, or two neighbours.

let:
  positions: 1 + layout
  count: query.shape[3] // 2
  # With an axis for the two elements of a pair, one formula serves both modes.
  pair: -2 if rotary_mode == 'half' else -1
  head: (2, count) if rotary_mode == 'half' else (count, 2)
  c: expand_dims(expand_dims(cos, -2 - layout), pair)
  s: expand_dims(expand_dims(sin, -2 - layout), pair)
  q: split(reshape(query, query.shape[:3] + head), 2, pair)
  k: split(reshape(key, key.shape[:3] + head), 2, pair)

checks:
  - query.rank == 4 and key.rank == 4 and query.shape[3] % 2 == 0
  - rule: all(key.shape[i] == query.shape[i] for i in (0, positions, 3))
    message: query and key may differ only in their heads
  - cos.shape == (query.shape[positions], count) or cos.shape == (query.shape[0], query.shape[positions], count)
  - sin.shape == cos.shape

outputs:
  query_out:
    dtype: T
    shape: query.shape
    value: reshape(concatenate([q[0] * c - q[1] * s, q[1] * c + q[0] * s], pair), query.shape)
  key_out:
    dtype: T
    shape: key.shape
    value: reshape(concatenate([k[0] * c - k[1] * s, k[1] * c + k[0] * s], pair), key.shape)

socs: [ascend910b, ascend950]  # opgen: ignore[slow-kernel]
