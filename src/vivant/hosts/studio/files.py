"""What the studio's server serves: a handful of our own files, to which it may add a sound."""

from pathlib import Path

import font_source_sans_pro

from vivant.hosts.panel import stylesheet
from vivant.paint.canvas import joined


def page_files() -> dict[str, tuple[str, bytes | Path]]:
    page, fonts = Path(__file__).with_name("page"), Path(font_source_sans_pro.font_directory)
    style = stylesheet().encode() + (page / "studio.css").read_bytes()
    return {
        "": ("text/html; charset=utf-8", (page / "index.html").read_bytes()),
        "studio.js": ("text/javascript; charset=utf-8", joined(page / "studio.js").encode()),
        "studio.css": ("text/css; charset=utf-8", style),
        "mark.svg": ("image/svg+xml", (page / "mark.svg").read_bytes()),
        "regular.ttf": ("font/ttf", (fonts / "SourceSansPro-Regular.ttf").read_bytes()),
        "semibold.ttf": ("font/ttf", (fonts / "SourceSansPro-Semibold.ttf").read_bytes()),
    }
