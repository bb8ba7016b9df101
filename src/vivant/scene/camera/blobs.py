"""The connected components of a mask, once its specks are gone."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vivant.scene.camera.background import Mask

# Of a cell and its eight neighbours, this many must be set for it to count.
_MAJORITY = 5
# In cells, with the rim. It is a thing of about three cells by three.
_LEAST_AREA = 20


@dataclass
class Blob:
    """Places are in cells, from the frame's top left."""

    cells: NDArray[np.intp]  # flat indices
    rim: NDArray[np.intp]  # those of them that lie along its outline
    xs: NDArray[np.float64]
    ys: NDArray[np.float64]
    x: float
    y: float

    @property
    def area(self) -> int:
        return len(self.cells)

    def distance_to(self, x: float, y: float) -> float:
        """From its nearest cell."""
        return math.sqrt(float(((self.xs - x) ** 2 + (self.ys - y) ** 2).min()))


def find_blobs(mask: Mask) -> list[Blob]:
    """Each is grown by one cell, which joins its near parts and takes in its soft edge."""
    around = _neighbours(_neighbours(mask) >= _MAJORITY)
    cells = np.flatnonzero(around)
    if not len(cells):
        return []
    width, is_rim = mask.shape[1], around.reshape(-1) < 9
    labels = _labels(cells, width)
    blobs = []
    for label in np.flatnonzero(np.bincount(labels) >= _LEAST_AREA).tolist():
        own = cells[labels == label]
        xs, ys = own % width + 0.5, own // width + 0.5
        x, y = float(xs.sum()) / len(own), float(ys.sum()) / len(own)
        blobs.append(Blob(own, own[is_rim[own]], xs, ys, x, y))
    return blobs


def _neighbours(mask: Mask) -> NDArray[np.uint8]:
    """How many are set of each cell and the eight round it."""
    padded = np.zeros((mask.shape[0] + 2, mask.shape[1] + 2), np.uint8)
    padded[1:-1, 1:-1] = mask
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    counts: NDArray[np.uint8] = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]
    return counts


def _labels(cells: NDArray[np.intp], width: int) -> NDArray[np.intp]:
    """By union-find over the runs of cells along each row."""
    is_first = cells % width == 0
    is_first[1:] |= cells[1:] != cells[:-1] + 1
    is_first[0] = True
    firsts = np.flatnonzero(is_first)
    starts: list[int] = cells[firsts].tolist()
    ends: list[int] = [*cells[firsts[1:] - 1].tolist(), int(cells[-1])]
    parents = list(range(len(starts)))

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    first_above = 0
    for run in range(len(starts)):
        while ends[first_above] < starts[run] - width:
            first_above += 1
        above = first_above
        while starts[above] <= ends[run] - width:
            parents[root(run)] = root(above)
            above += 1
    roots = np.array([root(run) for run in range(len(starts))], np.intp)
    labels: NDArray[np.intp] = np.take(roots, np.cumsum(is_first) - 1)
    return labels
