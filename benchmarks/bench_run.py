"""Times `op.run` on 16M float32 elements against the same expression in NumPy. The two alternate, and the result
is the median ratio of their CPU times, so that other work on the machine counts against neither.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import opgen

SPECS = Path(__file__).parent.parent / "specs"
MOST_RATIO = 1.1
RUNS = 41
SWISH = """
op: Swish
inputs: {x: {dtype: float32}}
attrs: {alpha: {type: float, default: 1.5}}
outputs: {y: {dtype: float32, shape: x.shape, value: x * sigmoid(alpha * x)}}
"""


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def rms_norm(x: np.ndarray, gamma: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scale = 1 / np.sqrt(np.mean(x * x, axis=-1, keepdims=True) + 1e-6)
    return x * scale * gamma, scale


def main() -> None:
    a, b = np.random.default_rng(0).standard_normal((2, 4096, 4096), np.float32)
    add, copy, norm = (opgen.load(SPECS / f"{name}.yaml") for name in ("add_v2", "tensor_redirect", "rms_norm"))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "swish.yaml").write_text(SWISH)
        swish = opgen.load(Path(folder, "swish.yaml"))
    pairs = {
        "AddV2": (lambda: add.run({"x1": a, "x2": b}), lambda: a + b),
        "TensorRedirect": (lambda: copy.run({"x": a}), a.copy),
        "RmsNorm": (lambda: norm.run({"x": a, "gamma": b[0]}), lambda: rms_norm(a, b[0])),
        "x * sigmoid(alpha * x)": (lambda: swish.run({"x": a}), lambda: a * (1 / (1 + np.exp(-(1.5 * a))))),
    }
    print(f"| Value | `op.run`, ms | NumPy, ms | Ratio (at most {MOST_RATIO}) |\n|---|---|---|---|")
    ratios = []
    for name, (ours, numpy) in pairs.items():
        times = [(seconds(ours), seconds(numpy)) for _ in range(RUNS)]
        our_time, numpy_time = map(statistics.median, zip(*times, strict=True))
        ratios.append(statistics.median(first / second for first, second in times))
        print(f"| {name} | {our_time * 1e3:.1f} | {numpy_time * 1e3:.1f} | {ratios[-1]:.2f} |", flush=True)
    sys.exit(max(ratios) > MOST_RATIO)


if __name__ == "__main__":
    main()
