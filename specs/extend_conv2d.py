"""The reference of ExtendConv2D: a convolution in float64, then each output's scale, ReLU and rounding."""

import numpy as np


def _padding(size, taps, stride, dilation, pad_mode, specific):
    """The pixels to add before and after one axis."""
    if pad_mode in ("SPECIFIC", "VALID"):
        return tuple(specific) if pad_mode == "SPECIFIC" else (0, 0)
    steps = -(-size // stride)
    total = max((steps - 1) * stride + dilation * (taps - 1) + 1 - size, 0)
    before = total - total // 2 if pad_mode == "SAME_LOWER" else total // 2
    return before, total - before


def _convolve(images, kernels, strides, dilations, groups):
    """Padded NCHW images and NCHW kernels to an NHWC result, one tap of the kernels at a time."""
    batch, _, *sizes = images.shape
    out_channels, group_channels, *taps = kernels.shape
    height, width = (max((sizes[i] - dilations[i] * (taps[i] - 1) - 1) // strides[i] + 1, 0) for i in range(2))
    images = images.reshape(batch, groups, group_channels, *sizes)
    kernels = kernels.reshape(groups, out_channels // groups, group_channels, *taps)
    total = np.zeros((batch, height, width, groups, out_channels // groups))
    for row, column in np.ndindex(*taps):
        seen = images[..., row * dilations[0] :: strides[0], column * dilations[1] :: strides[1]][..., :height, :width]
        total += np.einsum("ngchw,goc->nhwgo", seen, kernels[..., row, column], optimize=True)
    return total.reshape(batch, height, width, out_channels)


def _finish(total, scale, relu, slope, dtype):
    if scale is not None:
        total = total * scale.ravel().astype(np.uint32).view(np.float32)
    if relu:
        total = np.maximum(total, 0) if slope is None else np.where(total < 0, total * slope.ravel(), total)
    if dtype == "int8":
        return np.clip(np.rint(total), -128, 127).astype(np.int8)
    # The conversions to hifloat8 and float8 break ties as the one round_mode that each allows.
    return total.astype(np.float32).astype(dtype)


def extend_conv2d(
    x, filter, bias, offset_w, scale0, relu_weight0, clip_value0, scale1, relu_weight1, clip_value1,
    *, strides, pads, dilations, groups, offset_x, pad_mode, enable_relu0, enable_relu1, dual_output,
    input_formats, output_dtypes,
):  # fmt: skip
    channels_last = input_formats[0] == "NHWC"
    images = x.transpose(0, 3, 1, 2) if channels_last else x
    kernels = filter.transpose(3, 2, 0, 1) if input_formats[1] == "HWCN" else filter
    spatial = slice(1, 3) if channels_last else slice(2, 4)
    strides, dilations = strides[spatial], dilations[spatial]

    padding = [
        _padding(images.shape[2 + i], kernels.shape[2 + i], strides[i], dilations[i], pad_mode, pads[2 * i : 2 * i + 2])
        for i in range(2)
    ]
    images = np.pad(images.astype(np.float64), [(0, 0), (0, 0), *padding], constant_values=offset_x)
    total = _convolve(images, kernels.astype(np.float64), strides, dilations, groups)
    if bias is not None:
        total += bias.ravel().astype(np.float64)

    y0 = _finish(total, scale0, enable_relu0, relu_weight0, output_dtypes[0])
    y1 = _finish(total if dual_output else np.zeros_like(total), scale1, enable_relu1, relu_weight1, output_dtypes[1])
    return [y if channels_last else y.transpose(0, 3, 1, 2) for y in (y0, y1)]
