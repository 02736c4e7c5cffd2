# Started by opgen from the project's specs. This file is yours: opgen will not write it again.

"""PyTorch operators for Ascend NPUs. Importing this package registers them."""

from pathlib import Path

import torch

for _library in Path(__file__).parent.glob("_C.*so"):
    torch.ops.load_library(str(_library))

from ._operators import *  # noqa: E402, F403
