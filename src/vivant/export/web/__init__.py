"""A scene as a static, interactive page."""

from vivant.export.web.site.publish import Site, web

__all__ = ["Site", "web"]
