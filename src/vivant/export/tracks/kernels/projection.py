"""The nearest place on a line segment."""

from vivant.paint.kernels.jit import stage


@stage
def project(x: float, y: float, dx: float, dy: float) -> tuple[float, float]:
    """For a segment from the origin to (dx, dy): how far along it is nearest to (x, y), from 0 to
    1, and the square of that distance.
    """
    along = min(max((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-300), 0.0), 1.0)
    return along, (x - along * dx) ** 2 + (y - along * dy) ** 2
