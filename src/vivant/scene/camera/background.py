"""Background subtraction: which cells of a small frame differ from the empty scene."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Planes = NDArray[np.float32]  # (3, rows, columns) of red, green and blue, in levels

# A difference is summed over the three channels. Less than this is never a visitor.
_LEAST_DIFFERENCE = 30.0
# Nor is less than this many times a cell's usual difference.
_NOISE_MARGIN = 2.5
# Seconds in which a cell learns its colour and its usual difference.
_LEARNING_TIME = 5.0
# Under a visitor it learns only the second, and so slowly that one who stands still lasts for two
# minutes. Then a bag that is left behind, or a screen that flickers, is part of the background.
_COVERED_LEARNING_TIME = 240.0
# The view has changed when the typical difference is this many times what it was, and this large.
_UPSET_RATIO, _LEAST_UPSET = 3.0, 15.0
# The light is measured at every so many cells each way.
_STRIDE = 4
# Levels that are added before a ratio is taken, so that black has one.
_PEDESTAL = 8.0


class BackgroundModel:
    """A running mean of each cell, which follows any change of exposure at once."""

    def __init__(self, frame: Planes) -> None:
        self.expected = frame.copy()  # the empty scene, in the latest frame's light
        self._mean, self._frame = frame.copy(), frame
        self._difference = np.zeros(frame.shape[1:], np.float32)
        self._usual = self._difference.copy()
        self._clear = np.ones(frame.shape[1:], np.bool_)
        self._noise, self._usual_noise, self._frames = 0.0, 0.0, 0

    @property
    def is_upset(self) -> bool:
        """Whether most of the latest frame differs, as when the camera or the lamps have moved."""
        return self._frames > 1 and self._noise > max(
            _UPSET_RATIO * self._usual_noise, _LEAST_UPSET
        )

    def foreground(self, frame: Planes) -> Mask:
        probes = self._clear[::_STRIDE, ::_STRIDE]
        for channel in range(3):
            now, mean = frame[channel], self._mean[channel]
            probed, known = now[::_STRIDE, ::_STRIDE][probes], mean[::_STRIDE, ::_STRIDE][probes]
            gain = _median((probed + _PEDESTAL) / (known + _PEDESTAL))
            self.expected[channel] = np.minimum(mean * gain + (gain - 1) * _PEDESTAL, 255.0)
        apart = np.abs(frame - self.expected)
        self._frame, self._difference = frame, apart[0] + apart[1] + apart[2]
        self._noise = _median(self._difference[::_STRIDE, ::_STRIDE][probes])
        least = max(self._noise, _LEAST_DIFFERENCE / _NOISE_MARGIN)
        differs: Mask = self._difference > _NOISE_MARGIN * np.maximum(self._usual, least)
        return differs

    def learn(self, covered: Mask, dt: float) -> None:
        """From the latest frame, but for the cells that visitors cover."""
        quick, slow = min(dt / _LEARNING_TIME, 1.0), min(dt / _COVERED_LEARNING_TIME, 1.0)
        self._mean += quick * (np.where(covered, self.expected, self._frame) - self._mean)
        rates = np.where(covered, np.float32(slow), np.float32(quick))
        self._usual += rates * (self._difference - self._usual)
        self._usual_noise += max(quick, 1 / max(self._frames, 1)) * (
            self._noise - self._usual_noise
        )
        self._frames += 1
        if not covered[::_STRIDE, ::_STRIDE].all():
            self._clear = ~covered

    def absorb(self, cells: NDArray[np.intp]) -> None:
        """Take the latest frame as background at these flat indices."""
        for channel in range(3):
            self.expected[channel].reshape(-1)[cells] = self._frame[channel].reshape(-1)[cells]
        self._mean = self.expected.copy()

    def edge_ratio(self, cells: NDArray[np.intp]) -> float:
        """How sharp the latest frame is at these flat indices, over how sharp the background is."""
        return _sharpness(self._frame, cells) / _sharpness(self.expected, cells)


def _median(values: NDArray[np.float32]) -> float:
    return float(np.sort(values)[len(values) // 2])


def _sharpness(planes: Planes, cells: NDArray[np.intp]) -> float:
    flat, total = planes.reshape(3, -1), 1.0
    for stride in (1, planes.shape[2]):
        before, after = np.maximum(cells - stride, 0), np.minimum(cells + stride, flat.shape[1] - 1)
        total += float(np.abs(flat[:, after] - flat[:, before]).sum())
    return total
