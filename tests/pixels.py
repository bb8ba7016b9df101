"""Comparing pictures."""

import numpy as np


def over(rgba, grey=128):
    """Straight RGBA over a flat grey, as floats in 0..255."""
    rgba = np.asarray(rgba, dtype=float)
    if rgba.shape[-1] == 3:
        return rgba
    alpha = rgba[..., 3:] / 255
    return rgba[..., :3] * alpha + grey * (1 - alpha)


def psnr(a, b):
    """Peak signal to noise in dB, of straight RGB(A) pictures as they show."""
    error = np.mean((over(a) - over(b)) ** 2)
    return 10 * np.log10(255**2 / error) if error else np.inf


def shrink(pixels, factor):
    """The mean of each square of `factor` pixels."""
    height, width, channels = pixels.shape
    blocks = pixels.reshape(height // factor, factor, width // factor, factor, channels)
    return blocks.mean(axis=(1, 3))
