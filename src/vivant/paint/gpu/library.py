"""moderngl. Import it from here, so that a missing extra is named with its remedy."""

from vivant.errors import missing_extra

try:
    import moderngl
except ImportError:
    raise missing_extra("The GPU painter", "gpu") from None

__all__ = ["moderngl"]
