"""The HTML of a site: a page for each scene, and a gallery where there are several."""

import inspect
import sys
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template

from vivant.export.web.site.bundle import Bundle
from vivant.scene.stage import Size

PAGE = Path(__file__).parent / "page"


def title_of(bundle: Bundle) -> str:
    words = bundle.run.scene.name.replace("_", " ").replace("-", " ").strip()
    return words[:1].upper() + words[1:]


def summary_of(bundle: Bundle) -> str:
    """The first paragraph of the scene's docstring."""
    return " ".join(bundle.run.scene.doc.partition("\n\n")[0].split())


def alt_of(bundle: Bundle) -> str:
    return summary_of(bundle) or title_of(bundle)


def backdrop_of(bundle: Bundle) -> str:
    """A scene with no background goes over white, as in a window."""
    stage = bundle.run.stage
    # One that covers its page all over shows this only while its poster is on the way.
    color = stage.background or (None if stage.fit == "letterbox" else bundle.posters.tone)
    return color.hex if color and color.a == 1 else "#ffffff"


def snippet(bundle: Bundle, prefix: str) -> str:
    """What to paste into a page from which the site's folder is at `prefix`."""
    return (
        f'<script src="{escape(prefix)}vivant.js" defer></script>\n'
        f'<vivant-scene src="{escape(prefix)}{bundle.slug}.json" alt="{escape(alt_of(bundle))}">'
        "</vivant-scene>"
    )


def scene_page(bundle: Bundle, size: Size | None, is_in_gallery: bool) -> bytes:
    """The scene fills the viewport or, with `size`, as much of that as fits."""
    box = f"width: min(100%, {size[0]}px, {100 * size[0] / size[1]:g}vh)" if size else ""
    return _filled(
        "scene.html",
        title=escape(title_of(bundle)),
        summary=escape(alt_of(bundle)),
        backdrop=backdrop_of(bundle),
        box=f"{box}; aspect-ratio: {size[0]} / {size[1]}" if size else "width: 100%; height: 100%",
        scene=_element(bundle, " everywhere"),
        back='<a href="./" aria-label="All scenes">←</a>' if is_in_gallery else "",
    )


def gallery_page(bundles: Sequence[Bundle]) -> bytes:
    is_ours = all(bundle.is_gallery for bundle in bundles)
    return _filled(
        "gallery.html",
        title="Vivant" if is_ours else "Living pictures",
        lede="Living pictures, written in Python and running in your browser."
        if is_ours
        else "Each of these is running now, in your browser.",
        cards="\n".join(_card(bundle, number) for number, bundle in enumerate(bundles)),
    )


def _card(bundle: Bundle, number: int) -> str:
    module = sys.modules[bundle.run.scene.code.__module__] if bundle.is_gallery else None
    about = (inspect.getdoc(module) or "").partition("\n\n")[0].replace("*", "") if module else ""
    width, height = bundle.run.size
    # A scene that takes any shape gets the grid's, so that rows line up.
    shape = "" if bundle.run.stage.fit != "letterbox" else f"aspect-ratio: {width} / {height}; "
    return f"""<figure>
  <div class="frame" style="{shape}background: {backdrop_of(bundle)}">
    {_element(bundle, "", is_lazy=number > 0)}
  </div>
  <figcaption>
    <h2><a href="{bundle.slug}.html">{escape(title_of(bundle))}</a></h2>
    <p>{escape(summary_of(bundle))}</p>
    <small>{escape(" ".join(about.split()))}</small>
  </figcaption>
</figure>"""


def _element(bundle: Bundle, attributes: str, is_lazy: bool = False) -> str:
    """With its poster in the markup, so that it shows before any script runs, or without."""
    fit = "contain" if bundle.run.stage.fit == "letterbox" else "cover"
    alt, order = escape(alt_of(bundle)), 'loading="lazy"' if is_lazy else 'fetchpriority="high"'
    poster = f'<img src="{bundle.slug}.webp" alt="{alt}" style="object-fit: {fit}" {order}>'
    return f'<vivant-scene src="{bundle.slug}.json" alt="{alt}"{attributes}>{poster}</vivant-scene>'


def _filled(name: str, **markup: str) -> bytes:
    return Template((PAGE / name).read_text("utf-8")).substitute(markup).encode(errors="replace")
