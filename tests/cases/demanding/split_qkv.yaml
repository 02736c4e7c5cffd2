op: SplitQkv
inputs:
  qkv: {dtype: float16}
  cos: {dtype: float16}
attrs:
  sections: {type: list_int}
  heads: {type: int}
  kv_heads: {type: int}
checks:
  - qkv.rank == 2 and cos.rank == 4 and cos.shape[:3] == (qkv.shape[0], 1, 1) and cos.shape[3] == 128
  - heads == 4 * kv_heads and kv_heads >= 2
  - qkv.shape[1] == (heads + 2 * kv_heads) * cos.shape[3]
  - len(sections) == 3 and min(sections) >= 8 and 2 * sum(sections) == cos.shape[3]
outputs:
  q: {dtype: float16, shape: "(qkv.shape[0], heads, cos.shape[3])"}
