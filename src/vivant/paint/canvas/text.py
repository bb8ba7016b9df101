"""Text in a browser's display list. One with a single ink stays whole, to be sent as its glyphs."""

from vivant.paint.plan.display_list import Draw, Item, Profile, compile_pictures
from vivant.picture.media import media
from vivant.picture.nodes import Picture, Text
from vivant.picture.text.glyphs import BrowserFont


def _outlined(text: Text) -> Picture:
    return text if isinstance(text.font, BrowserFont) else media().typesetter.outlined(text)


def _is_whole(text: Text) -> bool:
    return isinstance(text.font, BrowserFont) or media().typesetter.is_plain(text)


def _with_plain_text(items: list[Item]) -> list[Item]:
    made: list[Item] = []
    for item in items:
        if type(item) is Draw and type(text := item.node) is Text and not _is_whole(text):
            made += compile_pictures([_outlined(text)], item.transform, item.scissor, PROFILE)
        else:
            made.append(item)
    return made


PROFILE = Profile(True, _outlined, _with_plain_text)
