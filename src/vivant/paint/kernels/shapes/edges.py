"""Each command's outline as edges in pixels, and the box of pixels that it may change."""

import math

from vivant.geometry.extent import Extent
from vivant.paint.kernels.arrays import Bytes, Doubles, Ints, Matrix
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.paths.flatten import flatten
from vivant.paint.kernels.shading.blur import reach_of
from vivant.paint.kernels.shapes import layout
from vivant.paint.kernels.shapes.layout import MATRIX, SCISSOR, Placed
from vivant.paint.kernels.shapes.strokes import add_edge, add_stroke, style_of
from vivant.paint.plan.boxes import PixelBox

# Pixels that a chord may stray from its curve. A fill gets the lost area back, and may stray more.
_FILL_TOLERANCE, _STROKE_TOLERANCE = 0.1, 0.03
# In pixels. A thinner stroke would fall between samples, so it is this wide and fainter.
_THINNEST = 0.5
# Radii in pixels. A smaller disc curves too much within a pixel, and a larger needs over 32 bits.
_LEAST_DISC, _MOST_DISC = 3.0, 4096.0
# Beyond any canvas, and small enough that no product overflows.
_FAR = 1e100
# Effort is counted in pixels of boxes. Each edge adds this much.
_EFFORT_OF_EDGE = 100


@kernel
def place_commands(
    commands: Doubles,
    verbs: Bytes,
    points: Doubles,
    target: PixelBox,
    moved: Doubles,
    corners: Doubles,
    placed: Placed,
) -> tuple[int, int, int]:
    """Place as many commands as there is room for, and never half a layer.

    Give their number and the effort of painting them, and the edges that one more would need.
    `moved` has room for the points of any outline, and `corners` is as long as the edges.
    """
    boxes, alphas, edges, _ = placed
    done = used = effort = 0
    for n in range(len(commands)):
        command, first = commands[n], used
        a, b, c, d, e, f = matrix = _matrix_of(command)
        # What lies out of sight may be blurred into it.
        margin = min(reach_of(command[layout.SIGMA]), layout.WIDEST_MARGIN)
        scissor = _touched(target, _extent_at(command, SCISSOR))
        scissor = _padded(scissor, margin if command[layout.ROLE] == layout.ON_LAYER else 0)
        x, y = command[layout.X], command[layout.Y]
        across, down = command[layout.ACROSS], command[layout.DOWN]
        own = verbs[int(command[layout.FIRST_VERB]) : int(command[layout.LAST_VERB])]
        is_square = command[layout.LAST_VERB] == layout.SQUARE_VERBS
        is_unclipped = command[layout.LAST_VERB] == 0
        is_upright = is_unclipped or (is_square and b == c == command[layout.WIDTH] == 0)
        radius = across * math.hypot(a, b)
        is_disc = command[layout.LAST_VERB] == layout.CIRCLE_VERBS and command[layout.WIDTH] == 0
        is_disc &= (across == down) & (a == d) & (b == -c) & (_LEAST_DISC <= radius <= _MOST_DISC)
        form = layout.UPRIGHT if is_upright else layout.DISC if is_disc else layout.EDGES
        alphas[n], ink = command[layout.ALPHA], (-_FAR, -_FAR, _FAR, _FAR)
        if is_upright:
            if is_square:
                x0, x1 = _near(a * x + e), _near(a * (x + across) + e)
                y0, y1 = _near(d * y + f), _near(d * (y + down) + f)
                ink = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
            used = add_edge(edges, used, (ink[0], ink[1]), (ink[2], ink[3]), 1)
        elif is_disc:
            x, y = _near(a * x + c * y + e), _near(b * x + d * y + f)
            ink = x - radius, y - radius, x + radius, y + radius
            used = add_edge(edges, used, (x, y), (radius, 0.0), 1)
        else:
            start = int(command[layout.FIRST_POINT])
            for point in range(int(command[layout.LAST_POINT]) - start):
                moved[point, 0] = points[start + point, 0] * across + x
                moved[point, 1] = points[start + point, 1] * down + y
            used, share = _add_outline(command, own, moved, corners, edges, used, scissor)
            alphas[n] *= share
        if used > len(edges):
            return done, effort, used
        if form == layout.EDGES:
            used, ink = _to_pixels(placed, first, used, matrix, scissor)
        _set_box(boxes, n, _touched(scissor, ink))
        boxes[n, layout.FIRST_EDGE], boxes[n, layout.LAST_EDGE] = first, used
        boxes[n, layout.LAYER], boxes[n, layout.FORM] = n, form
        boxes[n, layout.MARGIN] = margin
        if command[layout.ROLE] > layout.ON_LAYER:
            _fit_layer(boxes, done, n)
        effort += (boxes[n, 2] - boxes[n, 0]) * (boxes[n, 3] - boxes[n, 1]) * (1 + margin // 4)
        effort += _EFFORT_OF_EDGE * (used - first)
        if command[layout.ROLE] != layout.ON_LAYER:
            done = n + 1
    return done, effort, used


@stage
def _add_outline(
    command: Doubles,
    verbs: Bytes,
    points: Doubles,
    corners: Doubles,
    edges: Doubles,
    used: int,
    scissor: PixelBox,
) -> tuple[int, float]:
    """In the command's own units. Also give the share of its alpha that it keeps."""
    a, b, c, d, _, _ = matrix = _matrix_of(command)
    pixel, width = 2 / (math.hypot(a + d, b - c) + math.hypot(a - d, b + c)), command[layout.WIDTH]
    if width == 0:
        count = flatten(verbs, points, _FILL_TOLERANCE * pixel, _seen(scissor, matrix, 0), corners)
        for corner in range(count if count <= len(corners) else 0):
            other = int(corners[corner, 2])
            start, end = (
                (corners[corner, 0], corners[corner, 1]),
                (corners[other, 0], corners[other, 1]),
            )
            add_edge(edges, used + corner, start, end, 1)
        return used + count, 1.0
    half, limit = max(width, _THINNEST * pixel) / 2, command[layout.MITER_LIMIT]
    cap, join = int(command[layout.CAP]), int(command[layout.JOIN])
    style = style_of(half, cap, join, limit, _STROKE_TOLERANCE * pixel)
    used = add_stroke(edges, used, verbs, points, style, _seen(scissor, matrix, 2 * half))
    return used, width / 2 / half if half > width / 2 else 1.0


@stage
def _seen(box: PixelBox, matrix: Matrix, margin: float) -> Extent:
    """A box of pixels, in the units that `matrix` takes to them."""
    a, b, c, d, e, f = matrix
    x, y, area = (box[0] + box[2]) / 2 - e, (box[1] + box[3]) / 2 - f, a * d - b * c
    across, down = (box[2] - box[0]) / 2 / abs(area), (box[3] - box[1]) / 2 / abs(area)
    x, y = (d * x - c * y) / area, (a * y - b * x) / area
    dx, dy = abs(d) * across + abs(c) * down + margin, abs(b) * across + abs(a) * down + margin
    return x - dx, y - dy, x + dx, y + dy


@stage
def _to_pixels(
    placed: Placed, first: int, last: int, matrix: Matrix, scissor: PixelBox
) -> tuple[int, Extent]:
    """Transform edges, and keep those that cross a row of the scissor. Give the box round them."""
    (a, b, c, d, e, f), edges, rows, used = matrix, placed.edges, placed.rows, first
    left, top, right, bottom = _FAR, _FAR, -_FAR, -_FAR
    for edge in range(first, last):
        x0, y0, x1, y1 = _extent_at(edges[edge], 0)
        x0, y0 = _near(a * x0 + c * y0 + e), _near(b * x0 + d * y0 + f)
        x1, y1 = _near(a * x1 + c * y1 + e), _near(b * x1 + d * y1 + f)
        low, high = max(min(y0, y1), float(scissor[1])), min(max(y0, y1), float(scissor[3]))
        if low < high:
            add_edge(edges, used, (x0, y0), (x1, y1), 1)
            rows[0, used], rows[1, used] = math.floor(low), math.ceil(high)
            left, top = min(left, x0, x1), min(top, low)
            right, bottom = max(right, x0, x1), max(bottom, high)
            used += 1
    return used, (left, top, right, bottom)


@stage
def _fit_layer(boxes: Ints, first: int, layer: int) -> None:
    """Trim the shapes to their layer's clip, and the layer to what is left of them."""
    clip = boxes[layer, 0], boxes[layer, 1], boxes[layer, 2], boxes[layer, 3]
    margin = boxes[layer, layout.MARGIN]
    left, top, right, bottom = _FAR, _FAR, -_FAR, -_FAR
    for n in range(first, layer):
        box = _touched(_padded(clip, margin), _extent_at(boxes[n], 0))
        _set_box(boxes, n, box)
        boxes[n, layout.LAYER] = layer
        if box[0] < box[2]:
            left, top = min(left, box[0]), min(top, box[1])
            right, bottom = max(right, box[2]), max(bottom, box[3])
    ink = left - margin, top - margin, right + margin, bottom + margin
    _set_box(boxes, layer, _touched(clip, ink))


@stage
def _padded(box: PixelBox, margin: int) -> PixelBox:
    margin *= box[0] < box[2]
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


@stage
def _touched(box: PixelBox, extent: Extent) -> PixelBox:
    """The pixels of a box that an extent lies in. None at all is (0, 0, 0, 0)."""
    left, top = max(extent[0], float(box[0])), max(extent[1], float(box[1]))
    right, bottom = min(extent[2], float(box[2])), min(extent[3], float(box[3]))
    if left < right and top < bottom:
        return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
    return 0, 0, 0, 0


@stage
def _set_box(boxes: Ints, n: int, box: PixelBox) -> None:
    boxes[n, 0], boxes[n, 1], boxes[n, 2], boxes[n, 3] = box


@stage
def _extent_at(row: Doubles | Ints, at: int) -> Extent:
    return float(row[at]), float(row[at + 1]), float(row[at + 2]), float(row[at + 3])


@stage
def _matrix_of(command: Doubles) -> Matrix:
    a, b, c, d = _extent_at(command, MATRIX)
    return a, b, c, d, command[MATRIX + 4], command[MATRIX + 5]


@stage
def _near(value: float) -> float:
    """NaN gives the least."""
    value = value if value > -_FAR else -_FAR
    return value if value < _FAR else _FAR
