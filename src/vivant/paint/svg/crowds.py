"""A crowd that holds still, as markup."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.path import Path
from vivant.paint.plan.reach import pose_reach
from vivant.paint.svg.notation import EXACT, SHARE_STEP, hex_color, spell, tagged, tint_matrix
from vivant.paint.vector.lines import lines_of
from vivant.paint.vector.rounding import ROUND_STEPS, rounded, step_within
from vivant.picture.nodes import Crowd

if TYPE_CHECKING:
    from vivant.paint.svg.document import Document


def crowd_markup(document: Document, crowd: Crowd, shared: str, scale: float) -> str:
    """`shared` has the attributes of its group. All members are formatted in one go, since
    there may be millions.
    """
    if not len(crowd.at):
        return ""
    if crowd.segments:
        return _lines(document, crowd, shared, scale)
    sizes = crowd.scale_by.astype(np.float64)
    used = np.unique(crowd.pose).tolist()
    largest = float(np.abs(sizes).max())
    poses = {n: document.stand_ins.get(crowd.poses[n], crowd.poses[n]) for n in used}
    is_filled = crowd.stroke is None
    addresses = {n: document.pose(pose, scale * largest, is_filled) for n, pose in poses.items()}
    furthest = max(math.hypot(*pose_reach(crowd.poses[n], crowd)) for n in used)
    reach = max(furthest * scale, EXACT)
    step = step_within(document.precision / scale, ROUND_STEPS)
    form, columns = "translate(% %)", [rounded(crowd.at, step)]
    if crowd.angle.any():
        fine = math.degrees(document.precision / max(reach * largest, EXACT))
        form += "rotate(%)"
        columns.append(
            rounded(np.degrees(crowd.angle)[:, None] % 360, step_within(fine, ROUND_STEPS))
        )
    if (sizes != 1).any():
        across = 1 + int((sizes[:, 0] != sizes[:, 1]).any())
        form += f"scale({' '.join('%' * across)})"
        # A speck's size shows in its brightness, so it gets more care than its edges need.
        fine = document.precision / reach
        fine = min(fine, max(fine / 10, float(np.abs(sizes).min()) / 50))
        columns.append(rounded(sizes[:, :across], step_within(fine, ROUND_STEPS)))
    places = spell(f"{form}\n" * len(sizes), np.hstack(columns)).split("\n")
    inks, alphas = _inks(document, crowd, crowd.color), _alphas(document, crowd, crowd.color)
    # Members would take on a group's fill, but not its filter or opacity.
    if isinstance(crowd.poses[0], Path):
        shared += _take_common(inks) + _take_common(alphas)
    members = (
        f'<use {document.href}="{addresses[pose]}" transform="{place}"{ink}{alpha}/>'
        for pose, place, ink, alpha in zip(crowd.pose.tolist(), places, inks, alphas, strict=False)
    )
    return tagged("g", shared, "".join(members))


def _lines(document: Document, crowd: Crowd, shared: str, scale: float) -> str:
    points, widths, colors, _ = lines_of(crowd)
    form = "M" + " ".join(["% %"] * points.shape[1]) + "\n"
    data = spell(form * len(points), rounded(points, step_within(document.precision / scale)))
    pens = {
        width: document.attribute("stroke-width", width, scale) for width in set(widths.tolist())
    }
    columns = (
        _inks(document, crowd, colors),
        _alphas(document, crowd, colors),
        [pens[it] for it in widths.tolist()],
    )
    shared += "".join(map(_take_common, columns))
    rows = zip(data.splitlines(), *columns, strict=True)
    return tagged(
        "g", shared, "".join(f'<path d="{d}"{ink}{alpha}{pen}/>' for d, ink, alpha, pen in rows)
    )


def _inks(document: Document, crowd: Crowd, colors: NDArray[np.float32]) -> list[str]:
    levels = np.rint(255 * colors[:, :3]).astype(np.int64)
    codes = (levels @ (1 << 16, 1 << 8, 1)).tolist()
    name, texts = ink_names(crowd)[0], {}
    for code in dict.fromkeys(codes):
        rgb = code.to_bytes(3)
        if name != "filter":
            texts[code] = f' {name}="{hex_color(*rgb)}"'
        else:
            texts[code] = "" if min(rgb) == 255 else document.tint(f' values="{tint_matrix(rgb)}"')
    return [texts[code] for code in codes]


def _alphas(document: Document, crowd: Crowd, colors: NDArray[np.float32]) -> list[str]:
    alphas, name = rounded(colors[:, 3], SHARE_STEP).tolist(), ink_names(crowd)[1]
    texts = {alpha: document.attribute(name, alpha, 1) for alpha in set(alphas)}
    return [texts[alpha] for alpha in alphas]


def ink_names(crowd: Crowd) -> tuple[str, str]:
    """The attributes that take a member's colour and its alpha."""
    if not isinstance(crowd.poses[0], Path):
        return "filter", "opacity"
    is_stroked = crowd.stroke or crowd.segments
    return ("stroke", "stroke-opacity") if is_stroked else ("fill", "fill-opacity")


def _take_common(attributes: list[str]) -> str:
    """The attribute that all members have, if there is one. They then lose it."""
    if len(set(attributes)) != 1:
        return ""
    common, attributes[:] = attributes[0], [""] * len(attributes)
    return common
