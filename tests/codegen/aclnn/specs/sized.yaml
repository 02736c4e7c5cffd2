op: Sized
summary: Computes with its sizes in every way, and compares more of them than a shape depends on.
inputs:
  x: {dtype: float32}
  w: {dtype: float32}
attrs:
  stepped: {type: bool, default: false}
  counted: {type: bool, default: false}
let:
  n: x.shape[0]
  m: x.shape[1]
checks:
  - x.rank == 2 and w.rank == 1
  - n in (8, 9) or n != 40
  - len(range(n)) + 1 > 0 and n * 0.5 >= 0
  - {rule: m % 2 == 0, message: the rows must be of even length}
outputs:
  y: {dtype: float32, shape: "broadcast(x.shape, w.shape)"}
  z: {dtype: float32, shape: "(ceil_div(n, 4), n // m + n % m, min(n, 16), abs(n - m), -ceil_div(n, -3), -(-n // m))"}
  by_case: {dtype: float32, shape: "((3 if n > 8 else 5) if stepped else n, len(range(n)) if counted else 1)"}
socs: ascend950
cases:
  plain: {inputs: {x: [7, 4], w: [4]}}
  stepped: {inputs: {x: [9, 4], w: [1]}, attrs: {stepped: true, counted: true}}
