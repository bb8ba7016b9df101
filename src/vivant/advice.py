"""What to write instead, when Python itself objects to how a scene uses Vivant."""

import re
from collections.abc import Mapping

_POINTER = "The pointer is `f.pointer.at`. `f.pointer` is None when there is none."
_NO_STATE = "There is no current colour or pen. Give each shape `fill=`, `stroke=` and `width=`."
_MOVE = "Move a picture with `.move(dx, dy)`, and several with `v.group(...).move(dx, dy)`."
_FADE = "Make a picture translucent with `.fade(0.5)`."
MEMORY = "Work it out from `f.t`, or keep it in the state of a v.Simulation."
IN_A_FIELD = "Write it with arithmetic, ufuncs, np.where and np.clip, or use v.sample."

# Words from p5.js, Processing, pygame and SVG, in lower case and without underscores.
_INSTEAD = {
    word: advice
    for words, advice in {
        "mouse mousex mousey pmousex pmousey": _POINTER,
        "mouseispressed mousepressed": "Use `f.pointer and f.pointer.down`.",
        "keyisdown keyispressed keypressed": 'Use `"left" in f.keys`.',
        "width height center": "Use `f.box.width`, `f.box.height` and `f.box.center`.",
        "time millis frame framecount": "The time is `f.t`, in seconds.",
        "dt deltatime": "A simulation's `step` has `tick.dt`. A frame has the time, `f.t`.",
        "background createcanvas": 'Use `@v.animation(size=(400, 400), background="navy")`.',
        "fill nofill stroke nostroke strokeweight": _NO_STATE,
        "translate push pop pushmatrix popmatrix": _MOVE,
        "alpha opacity": _FADE,
        "square": "Use `v.rect(x, y, side, side)`.",
        "point": "Use `v.circle((x, y), 1)`, or `v.circles` for many.",
        "triangle quad beginshape vertex": "Use `v.polygon([(x, y), ...])`.",
        "loadimage": 'Use `v.image("photo.jpg", (x, y))`.',
        "lerp lerpcolor": "Use `v.mix(start, end, amount)`.",
        "random randint": "Use `f.rng.uniform(low, high)` or `f.rng.integers(low, high)`.",
        "sin cos pi twopi sqrt": "Take it from `math` or `numpy`.",
        "run play show": "Run `vivant play` on this file, or call `v.play(scene)`.",
    }.items()
    for word in words.split()
}
_KEYWORDS = {
    **dict.fromkeys(["color", "colour"], "A shape's colours are `fill=` and `stroke=`."),
    **dict.fromkeys(["weight", "strokeweight", "strokewidth"], "A stroke has `width=`."),
    **dict.fromkeys(["alpha", "opacity"], _FADE),
}
# By the name that Python gives the function in a TypeError.
CALLS = {
    "animation": 'v.animation(size=(400, 400), background="navy")',
    "arc": 'v.arc((x, y), r, v.Bearing.degrees(0), v.Turn.degrees(90), stroke="red")',
    "as_color": "v.color((1, 0.5, 0))",
    "circle": 'v.circle((x, y), r, fill="red")',
    "circles": 'v.circles(points, r, color="red")',
    "ellipse": 'v.ellipse((x, y), rx, ry, fill="red")',
    "line": 'v.line((x1, y1), (x2, y2), stroke="red", width=2)',
    "lines": 'v.lines(starts, ends, color="red", width=2)',
    "param": "v.param(12, low=1, high=40)",
    "polygon": 'v.polygon([(x1, y1), (x2, y2), (x, y)], fill="red")',
    "polyline": 'v.polyline([(x1, y1), (x2, y2), (x, y)], stroke="red")',
    "rect": 'v.rect(x, y, w, h, radius=4, fill="red")',
    "text": 'v.text("Hello", (x, y), size=16, fill="red")',
    "Node.move": "picture.move(*point)",
}


def for_word(word: str) -> str:
    """A sentence for the end of a message about a name that Vivant lacks, or nothing."""
    return _sentence(_INSTEAD, word)


def for_keyword(word: str) -> str:
    """The same, for an argument that shapes lack."""
    return _sentence(_KEYWORDS, word)


def for_call(message: str, code: str, names: Mapping[str, object]) -> str:
    """The same, for a TypeError on the line `code` of a module whose globals are `names`."""
    if "object is not callable" in message:
        called = re.search(r"\.(fill|stroke|opacity)\(", code)
        return for_word(called[1]) if called else ""
    if re.search(r"not Value$|^'Value' object cannot be interpreted", message):
        return " In a field, look a value up with v.sample(array, u, v) or v.colormap."
    function = message.partition("() ")[0]
    is_users_own = function in names and not is_ours(names[function])
    return f" Write it as `{CALLS[function]}`." if function in CALLS and not is_users_own else ""


def for_callback(message: str, caller: str) -> str:
    """The same, where our module `caller` has called a user's function with the wrong arguments."""
    if caller == "vivant.picture.fields.recording" and "positional argument" in message:
        return " A field calls fn(x, y), and a shade fn(x, y, under)."
    return ""


def is_ours(thing: object) -> bool:
    """Whether it is one of Vivant's functions or classes, or an instance of one."""
    return str(getattr(thing, "__module__", "")).partition(".")[0] == __package__


def _sentence(table: Mapping[str, str], word: str) -> str:
    found = table.get(word.lower().replace("_", ""))
    return f" {found}" if found else ""
