op: Sqrt
summary: Takes the square root of each element.

types:
  T: [float32, float16, bfloat16]

inputs:
  x: {dtype: T, contiguous: auto, sample: {range: [0, 100]}, doc: The radicands.}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: sqrt(x)
    doc: The roots. That of a negative number is NaN.

socs: [ascend910b, ascend910_93, ascend950]

cases:
  squares:
    inputs:
      x: {data: [0, 2.25, 16, -1]}
    expect:
      y: {data: [0, 1.5, 4, nan]}
