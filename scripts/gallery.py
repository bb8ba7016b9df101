"""Writes docs/gallery.md, and the moving pictures of that page and of the README."""

from typing import Any, NamedTuple

import vivant as v
from scripts.reference import DOCS


class Exhibit(NamedTuple):
    credit: str
    kit: str
    picture: str
    settings: dict[str, Any]


EXHIBITS = {
    "aquarium": Exhibit(
        "the fish of CodinCod's *ornament*",
        "fish",
        "aquarium.svg",
        {"duration": 12, "loop": True, "fps": 15, "quality": 50},
    ),
    "lagoon": Exhibit(
        "*Aequilibrium*, by Urbani and Zamarato",
        "fish",
        "lagoon.webp",
        {
            "start": 3,
            "duration": 3,
            "fps": 15,
            "loop": True,
            "size": (830, 320),
            "pointer": "wander",
            "quality": 45,
        },
    ),
    "white-room": Exhibit(
        "*White Room Traps You*, by jylikangas",
        "wireframes",
        "white-room.webp",
        {"fps": 10, "size": (396, 222), "quality": 40},
    ),
    "ride": Exhibit(
        "*Safari Ride*, by showell",
        "landscape",
        "ride.webp",
        {"duration": 4, "fps": 15, "size": (480, 300), "params": {"start": 0.36}, "quality": 50},
    ),
    "meteors": Exhibit(
        "*Eight of Combustion*, by Tangerine Development",
        "meteors",
        "meteors.webp",
        {"duration": 2.5, "fps": 10, "size": (480, 270), "quality": 40, "pointer": "wander"},
    ),
}
INTRODUCTION = """\
<!-- Written by `make docs`, from the scenes themselves. -->
# Gallery

Each scene follows the idea and the mathematics of a published work, in code and artwork of our own.
`vivant play NAME` shows one, `vivant new mine --from NAME` gives you its source to change, and
`make site` builds a site with all five live.
"""


def page() -> str:
    parts = [INTRODUCTION]
    for name, exhibit in EXHIBITS.items():
        scene = v.load(name)
        parts += [
            f"## {name}\n",
            f"![{name}](pictures/{exhibit.picture})\n",
            f"{scene.doc}\n",
            f"After {exhibit.credit}. Its parts are in [the kit](kit/{exhibit.kit}.md).\n",
            "| Parameter | Default | Values | Meaning |\n| --- | --- | --- | --- |",
        ]
        for each in scene.parameters.values():
            default = "" if each.default is None else f"`{each.default}`"
            values = each.span.replace(" | ", ", ")
            parts.append(f"| `{each.name}` | {default} | {values} | {each.help} |")
        parts.append("")
    return "\n".join(parts)


def main() -> None:
    for name, exhibit in EXHIBITS.items():
        v.render(name, DOCS / "pictures" / exhibit.picture, **exhibit.settings)
    (DOCS / "gallery.md").write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
