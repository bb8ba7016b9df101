"""An animated SVG file as it is at its start."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from vivant.media.svg import values

ANIMATIONS = frozenset(["animate", "set", "animateTransform", "animateMotion", "animateColor"])
_CLOCK = re.compile(rf"\s*({values.NUMBER})(ms|s|)\s*")


def first_values(element: Element) -> Iterator[tuple[str, str]]:
    """The attributes that its children have set by time 0. Easing counts as linear."""
    transform = element.get("transform", "")
    for each in element:
        if each.tag not in ANIMATIONS or (value := _first_value(each)) is None:
            continue
        if each.tag == "animateTransform":
            before = transform if each.get("additive") == "sum" else ""
            value = transform = f"{before} {each.get('type', 'translate')}({value})"
        yield each.get("attributeName", ""), value


def _first_value(animation: Element) -> str | None:
    get = animation.get
    begin, duration = _seconds(get("begin", "0").split(";")[0]), _seconds(get("dur", ""))
    if begin is None or begin > 0 or get("href"):
        return None
    if animation.tag == "set":
        return get("to")
    keys = [each for each in get("values", "").split(";") if each.strip()]
    keys = keys or [each for each in (get("from"), get("to")) if each and get("from")]
    if not keys or not duration:
        return None
    times = [float(each) for each in re.findall(values.NUMBER, get("keyTimes", ""))]
    if len(times) != len(keys):
        times = [n / max(len(keys) - 1, 1) for n in range(len(keys))]
    phase = -begin / duration % 1
    n = max(bisect_right(times, phase) - 1, 0)
    if n + 1 == len(keys) or get("calcMode") == "discrete" or not times[n] < phase < times[n + 1]:
        return keys[n]
    u, ends = (
        (phase - times[n]) / (times[n + 1] - times[n]),
        re.finditer(values.NUMBER, keys[n + 1]),
    )
    if "#" in keys[n]:
        return keys[n]
    return re.sub(
        values.NUMBER,
        lambda it: repr((1 - u) * float(it[0]) + u * float(next(ends, it)[0])),
        keys[n],
    )


def _seconds(text: str) -> float | None:
    match = _CLOCK.fullmatch(text)
    return float(match[1]) / (1000 if match[2] == "ms" else 1) if match else None
