"""Of the sequences that would serve, one that compresses well."""

import numpy as np
from numpy.typing import NDArray

from vivant.paint.kernels.jit import kernel


@kernel
def repeat_earlier(pages: NDArray[np.int64], choices: NDArray[np.int64], window: int) -> None:
    """Fill the last n `pages` with the longest copies of what is up to `window` before, as LZ77
    finds them. Each gets one of its (n, 2) `choices`, and the first if that is as good.
    """
    at = start = len(pages) - len(choices)
    left = -1  # the last page that differed from the latest
    while at < len(pages):
        first, second = choices[at - start, 0], choices[at - start, 1]
        # To go back to the page just left would be a flicker.
        if at > start and left in (first, second) and pages[at - 1] in (first, second):
            first = second = pages[at - 1]
        pages[at], best, longest, fewest = first, at, 1, 0
        for source in range(max(at - window, 0), at):
            if pages[source] != first and pages[source] != second:
                continue
            length, changed = 1, int(pages[source] != first)
            while at + length < len(pages):
                page, row = pages[source + length % (at - source)], at + length - start
                if page != choices[row, 0] and page != choices[row, 1]:
                    break
                length, changed = length + 1, changed + (page != choices[row, 0])
            if length > longest or (length == longest and changed < fewest):
                best, longest, fewest = source, length, changed
        for n in range(longest):
            pages[at + n] = pages[best + n]
            if at + n > start and pages[at + n] != pages[at + n - 1]:
                left = pages[at + n - 1]
        at += longest
