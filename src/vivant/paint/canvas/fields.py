"""Fields, packed for extensions/fields.js. This runs in a page too."""

from __future__ import annotations

import json
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from vivant.paint.canvas.text import PROFILE
from vivant.paint.glsl import fragment_shader, place_numbers
from vivant.paint.plan.boxes import size_of
from vivant.paint.plan.display_list import Draw
from vivant.paint.plan.fields import plan_field
from vivant.picture.nodes import Field

if TYPE_CHECKING:
    from vivant.paint.canvas.packed import Packer


def floats(data: bytes) -> NDArray[np.float32] | bytes:
    """An export's check allows for rounding only in arrays. A light page leaves them as bytes."""
    return np.frombuffer(data, np.float32)


def pack_field(packer: Packer, field: Field, draw: Draw) -> None:
    """A program is sent once, both as a shader and as steps for a browser with no WebGL2."""
    planned = plan_field(draw, PROFILE)
    if planned is None:
        packer.payload("fields.js")
        return
    (placement, under), program = planned, field.program
    box, place = placement.box, place_numbers(field, placement, draw.alpha)
    packer.payload(
        "fields.js",
        [box[0], box[1], *size_of(box), len(program.steps), *place],
        [floats(field.inputs)],
        held=[
            (("shader", program), lambda: fragment_shader(program).encode()),
            (("steps", program), lambda: json.dumps([program.steps, program.outputs]).encode()),
            *[(each, partial(floats, each)) for each in field.arrays],
        ],
        passes=[] if under is None else [under],
    )
