"""The HTML of a site: a page for each scene, and a gallery where there are several."""

import base64
import inspect
import math
import sys
from collections.abc import Sequence
from html import escape
from itertools import pairwise
from string import Template

from vivant.export.web.site.manifest import Entry, title_of
from vivant.export.web.site.page import PAGE
from vivant.scene.stage import Size


def snippet(entry: Entry, prefix: str) -> str:
    """What to paste into a page from which the site's folder is at `prefix`."""
    return (
        f'<script src="{escape(prefix)}vivant.js" defer></script>\n'
        f'<vivant-scene src="{escape(prefix)}{entry.bundle.slug}.json" alt="{escape(entry.alt)}"'
        f"{_sense_attributes(entry)}></vivant-scene>"
    )


def _sense_attributes(entry: Entry) -> str:
    asked = {name: each.attribute for name, each in entry.bundle.senses.items()}
    return "".join(f' {name}="{escape(text)}"' for name, text in asked.items() if text is not None)


def scene_page(entry: Entry, size: Size | None, is_in_gallery: bool) -> bytes:
    """The scene fills the viewport or, with `size`, as much of that as fits."""
    box = f"width: min(100%, {size[0]}px, {100 * size[0] / size[1]:g}vh)" if size else ""
    return _filled(
        "scene.html",
        title=escape(title_of(entry.bundle)),
        summary=escape(entry.alt),
        backdrop=_backdrop(entry),
        box=f"{box}; aspect-ratio: {size[0]} / {size[1]}" if size else "width: 100%; height: 100%",
        preloads=_preloads(entry),
        scene=_element(entry, " everywhere", *_page_poster(entry, has_any_shape=not size)),
        back='<a href="./" aria-label="All scenes">←</a>' if is_in_gallery else "",
    )


def gallery_page(entries: Sequence[Entry]) -> bytes:
    is_ours = all(entry.bundle.is_gallery for entry in entries)
    return _filled(
        "gallery.html",
        title="Vivant" if is_ours else "Living pictures",
        lede="Living pictures, written in Python." if is_ours else "Scenes written in Python.",
        cards="\n".join(_card(entry, n, len(entries)) for n, entry in enumerate(entries)),
    )


def _preloads(entry: Entry) -> str:
    """So that no download waits for another. A worker takes no preload, but shares the cache."""
    links = [f'<link rel="preload" href="{entry.bundle.slug}.json" as="fetch" crossorigin>']
    if not entry.manifest["python"]:
        links.append(f'<link rel="prefetch" href="{entry.manifest["worker"]["url"]}">')
    return "\n".join(links)


def _backdrop(entry: Entry) -> str:
    """A scene with no background goes over white, as in a window."""
    stage = entry.bundle.run.stage
    # One that covers its page all over shows this only while its poster is on the way.
    color = stage.background or (None if stage.fit == "letterbox" else entry.posters.tone)
    return color.hex if color and color.a == 1 else "#ffffff"


def _card(entry: Entry, number: int, count: int) -> str:
    bundle = entry.bundle
    module = sys.modules[bundle.run.scene.code.__module__] if bundle.is_gallery else None
    about = (inspect.getdoc(module) or "").partition("\n\n")[0].replace("*", "") if module else ""
    width, height = bundle.run.size
    # A scene that takes any shape gets the grid's, so that rows line up.
    shape = "" if bundle.run.stage.fit != "letterbox" else f"aspect-ratio: {width} / {height}; "
    # As gallery.html lays them out.
    is_wide = number == 0 and count % 2 == 1
    wide = (
        f'<source media="(min-width: 760px)" srcset="{_poster(entry, 21 / 9)}">' if is_wide else ""
    )
    return f"""<figure>
  <div class="frame" style="{shape}background: {_backdrop(entry)}">
    {_element(entry, "", _poster(entry, 16 / 9), wide, is_lazy=number > 0)}
  </div>
  <figcaption>
    <h2><a href="{bundle.slug}.html">{escape(title_of(bundle))}</a></h2>
    <p>{escape(bundle.summary)}</p>
    <small>{escape(" ".join(about.split()))}</small>
  </figcaption>
</figure>"""


def _poster(entry: Entry, ratio: float) -> str:
    """The address of the one nearest to this shape."""
    shapes = entry.manifest["posters"]
    return str(min(shapes, key=lambda each: abs(math.log(each["ratio"] / ratio)))["opaque"])


def _page_poster(entry: Entry, has_any_shape: bool) -> tuple[str, str]:
    """An image's address, and its sources: for each shape of viewport, the nearest poster.

    The scene's own shape is in the page itself, so it arrives while the line would be idle.
    """
    own = entry.posters.shapes[0]
    inline = f"data:image/webp;base64,{base64.b64encode(own.opaque).decode()}"
    ratios = sorted(each.ratio for each in entry.posters.shapes)
    if not has_any_shape or len(ratios) == 1:
        return inline, ""
    most = [f' media="(max-aspect-ratio: {math.sqrt(a * b):.3f})"' for a, b in pairwise(ratios)]
    tags = (
        f'<source{media} srcset="{inline if ratio == own.ratio else _poster(entry, ratio)}">'
        for media, ratio in zip([*most, ""], ratios, strict=True)
    )
    return _poster(entry, own.ratio), "".join(tags)


def _element(
    entry: Entry, attributes: str, address: str, sources: str, is_lazy: bool = False
) -> str:
    """With its poster in the markup, so that it shows before any script runs, or without."""
    fit = "contain" if entry.bundle.run.stage.fit == "letterbox" else "cover"
    alt, order = escape(entry.alt), 'loading="lazy"' if is_lazy else 'fetchpriority="high"'
    image = f'<img src="{address}" alt="{alt}" style="object-fit: {fit}" {order}>'
    poster = f"<picture>{sources}{image}</picture>" if sources else image
    attributes += _sense_attributes(entry)
    opening = f'<vivant-scene src="{entry.bundle.slug}.json" alt="{alt}"{attributes}>'
    return f"{opening}{poster}</vivant-scene>"


def _filled(name: str, **markup: str) -> bytes:
    return Template((PAGE / name).read_text("utf-8")).substitute(markup).encode(errors="replace")
