"""Where a draw of a field lies, and what must be painted for it to shade."""

from vivant.paint.plan.boxes import relative_to, size_of
from vivant.paint.plan.display_list import Draw, Profile, RenderPass
from vivant.paint.plan.reach import ink_under
from vivant.picture.fields.program import Placement
from vivant.picture.nodes import Field


def plan_field(draw: Draw, profile: Profile) -> tuple[Placement, RenderPass | None] | None:
    """None if nothing shows. With no render pass, all that lies under the field is clear."""
    field, transform = draw.node, draw.transform
    assert isinstance(field, Field)
    placement = field.program.place(field, transform, draw.scissor, ink_under(field, transform))
    if placement is None:
        return None
    if (box := placement.under_box) is None or field.under is None:
        return placement, None
    pictures, size = (field.under.picture,), size_of(box)
    whole = 0, 0, size[0], size[1]
    return placement, RenderPass(pictures, relative_to(box, transform), size, whole, None, profile)
