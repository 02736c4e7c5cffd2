op: PagedAttention
types: {T: [float16, bfloat16]}
inputs:
  query: {dtype: T}
  key_cache: {dtype: T}
  value_cache: {dtype: T}
  block_table: {dtype: int32}
  lengths: {dtype: int64}
  mask: {dtype: bool, kind: optional}
attrs:
  heads: {type: int}
  kv_heads: {type: int}
  layout: {type: string, default: BSH}
  block_size: {type: int}
  scale: {type: float}
let:
  head_size: query.shape[2] // heads if layout == "BSH" else query.shape[3]
  batch: query.shape[0]
checks:
  - layout in ("BSH", "BNSD") and query.rank == (3 if layout == "BSH" else 4)
  - heads > kv_heads > 1 and heads % kv_heads == 0 and 0 < scale < 0.25
  - query.shape[2] % heads == 0 if layout == "BSH" else query.shape[1] == heads
  - head_size in (64, 128, 192) and block_size % 16 == 0 and 16 <= block_size <= 512
  - key_cache.rank == 3 and key_cache.shape[1:] == (block_size, kv_heads * head_size)
  - value_cache.shape == key_cache.shape
  - block_table.rank == 2 and block_table.shape[0] == batch and block_table.size <= key_cache.shape[0]
  - lengths.shape == (batch,) and all(block_size < n <= block_table.shape[1] * block_size for n in lengths.value)
  - mask is None or mask.shape == (batch, 1, query.shape[-2], block_table.shape[1] * block_size)
outputs:
  y: {dtype: T, shape: query.shape}
