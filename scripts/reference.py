"""Writes docs/reference.md from the public names' own docstrings, with a picture for each."""

import contextlib
import inspect
import re
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from PIL import Image

import vivant as v
from vivant.picture.nodes import Node
from vivant.scene.settings import RunOptions

DOCS = Path(__file__).parent.parent / "docs"
SECTIONS: dict[str, dict[str, str]] = tomllib.loads(
    Path(__file__).with_name("reference_examples.toml").read_text(encoding="utf-8")
)
EXAMPLES = {name: code for section in SECTIONS.values() for name, code in section.items()}
# Names that draw nothing.
OTHERS = {
    "VivantError": "Raised for bad input, with a short message. It is a `ValueError`.",
    "require_bearing": "Returns a `Bearing` as it is, and raises `TypeError` for anything else.",
    "require_turn": "The same for a `Turn`.",
    "Pictures": "The type of a picture, or of any nest of lists and generators of them.",
    "ColorLike": "The type of a CSS string, or of RGB(A) floats in 0..1.",
    "FillLike": "The type of a colour or a gradient.",
    "SourceLike": "The type of what `image`, `rope` and `mesh` take.",
    "Point": "The type of `(x, y)`.",
    "PointLike": "The type of any pair of numbers.",
    "Floats": "The type of a NumPy array of float64.",
}
INTRODUCTION = """\
<!-- Written by `make docs`, from docstrings and scripts/reference_examples.toml. -->
# Reference

Examples assume `import numpy as np` and `import vivant as v`.

Every shape takes `fill=` and `stroke=`, each a colour or a gradient, and is black if given neither.
A stroke takes `width=1`, `cap=` ("butt", "round", "square"), `join=` ("miter", "round", "bevel"),
`miter_limit=10`, `dash=` (lengths on and off) and `dash_offset=`.
"""


def draw(name: str) -> np.ndarray:
    """Run an example in an empty folder, and paint it at twice its size."""
    scope: dict[str, Any] = {"np": np, "v": v, "__name__": "example"}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        script = Path(folder) / "example.py"
        script.write_text(EXAMPLES[name], encoding="utf-8")
        exec(compile(EXAMPLES[name], script, "exec"), scope)
        return v.rasterize(v.group(scope["picture"]).scale(2), (480, 240), "#f6f4ef")


def page() -> str:
    parts = [INTRODUCTION]
    parts += [
        f"- **{title}:** "
        + ", ".join(f"[`{name}`](#{_title(name).replace('.', '').lower()})" for name in section)
        for title, section in SECTIONS.items()
    ]
    for title, section in SECTIONS.items():
        parts.append(f"\n## {title}")
        parts += ["\n" + "\n\n".join(_entry(name, code)) for name, code in section.items()]
    parts.append("\n## Errors and types\n\n| Name | Meaning |\n| --- | --- |")
    parts += [f"| `v.{name}` | {meaning} |" for name, meaning in OTHERS.items()]
    return "\n".join(parts) + "\n"


def _entry(name: str, code: str) -> Iterator[str]:
    owner = Node if name.startswith(".") else v
    thing = Node if name == "Picture" else getattr(owner, name.lstrip("."))
    shared = code if code in EXAMPLES else None
    yield f"### {_title(name)}"
    yield f'<img src="pictures/reference/{_file(shared or name)}" width="240" align="right" alt="">'
    if callable(thing) and name not in ("Picture", "Scene", "Simulation", "Sound"):
        yield f"`{name}{_signature(thing)}`"
    if not thing.__doc__.startswith(f"{name}("):  # as Python writes for a class that has none
        yield inspect.cleandoc(thing.__doc__)
    if inspect.isclass(thing) and (members := list(_members(thing))):
        yield "\n".join(members)
    yield '<br clear="right">'
    yield (
        f"See the example of [`{shared}`](#v{shared.lower()})." if shared else f"```py\n{code}\n```"
    )


def _title(name: str) -> str:
    """A name that starts with a dot is one that every picture has."""
    return name if name.startswith(".") else f"v.{name}"


def _members(owner: type) -> Iterator[str]:
    # A private base has no entry of its own.
    bases = [each for each in owner.__bases__ if each.__name__.startswith("_")]
    for name, member in {k: x for each in (*bases, owner) for k, x in vars(each).items()}.items():
        is_value = isinstance(member, property) or hasattr(member, "attrname")
        if not name.startswith("_") and (is_value or inspect.isroutine(getattr(owner, name))):
            call = "" if is_value else _signature(getattr(owner, name))
            summary = " ".join((member.__doc__ or "").split())
            if not summary.startswith("Alias for field"):
                yield f"- `.{name}{call}` {summary}".rstrip()


def _signature(thing: Any) -> str:
    """Without annotations, which would bury the names."""
    parameters = []
    for each in inspect.signature(thing).parameters.values():
        if each.annotation == Unpack[RunOptions]:
            names = RunOptions.__annotations__
            parameters += [inspect.Parameter(n, each.KEYWORD_ONLY, default=None) for n in names]
        elif each.name != "self" and not each.name.startswith("_"):
            parameters.append(each.replace(annotation=each.empty))
    return re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(parameters)))


def _file(name: str) -> str:
    # `color` and `Color` must differ on a disk that ignores case.
    return f"{name.lstrip('.').lower()}{'-class' if name[0].isupper() else ''}.webp"


def main() -> None:
    folder = DOCS / "pictures" / "reference"
    folder.mkdir(parents=True, exist_ok=True)
    for name in [name for name, code in EXAMPLES.items() if code not in EXAMPLES]:
        Image.fromarray(draw(name)).convert("RGB").save(folder / _file(name), quality=90)
    (DOCS / "reference.md").write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
