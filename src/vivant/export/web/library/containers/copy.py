"""`copy`."""

from vivant.export.web.library import js

__all__ = ["copy", "deepcopy"]

copy, deepcopy = js.shallowCopy, js.deepCopy
