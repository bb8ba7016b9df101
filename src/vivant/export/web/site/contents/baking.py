"""The chosen images, artwork and fonts in the forms that a page reads."""

import io
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import cast

import numpy as np
from numpy.typing import NDArray

from vivant.errors import VivantError
from vivant.export.web.site.contents import fonts, layers
from vivant.export.web.site.contents.places import Places
from vivant.export.web.site.contents.selection import FONT_SUFFIXES, Names, Selection
from vivant.export.web.site.contents.source import Source
from vivant.export.web.site.contents.usage import Usage
from vivant.export.web.site.folder import spans_in, zipped
from vivant.export.web.site.playing.baked import Baked, resolved
from vivant.media.fonts.lookup import Font, font_for
from vivant.media.images import decode
from vivant.paint.canvas.files import fit_for_browser
from vivant.picture.assets import Bitmap, File, FontFile, ImageFile
from vivant.picture.nodes import Drawing, Image

# A larger image is kept as a photo would be.
_MOST_LOSSLESS_PIXELS, _PHOTO_QUALITY = 600_000, 92
# CSS's generic families, which every browser has.
_GENERIC = ("serif", "monospace")


@dataclass
class Baking:
    """`media` and `whole_fonts` are zip archives with no compression, for `baked` to slice."""

    baked: Baked
    media: bytes = b""
    whole_fonts: bytes = b""  # only where a parameter can ask for any letter
    letters: str = ""  # those that `media` has
    listing: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Baker:
    def __init__(
        self, places: Places, usage: Usage, names: Names, sources: Collection[Source]
    ) -> None:
        self._places, self._usage, self._names, self._sources = places, usage, names, sources
        self._result = Baking(Baked(places.home))
        self._contents: dict[File, bytes] = {}
        self._fonts: dict[File, Font] = {}

    def bake(self, selection: Selection, texts: Iterable[str], takes_any_text: bool) -> Baking:
        """`texts` are what the scene may write, beyond its own strings."""
        result, baked, usage = self._result, self._result.baked, self._usage
        needed = {file.path for file in usage.asked.values()} | selection.whole
        for path in sorted(selection.media):
            try:
                self._file(path, path in selection.whole)
            except VivantError:  # A file that is only named may be no picture at all.
                if path in needed:
                    raise
        for name, file in sorted(usage.asked.items(), key=lambda each: each[0]):
            if (path := file.path) in selection.media:
                given, place = self._places.rewrite(name), self._places.on_page(path)
                if resolved(baked.home, given) != place:
                    baked.aliases[given] = place
        self._families()
        letters = fonts.letters_in(
            [*self._names.kept, *self._names.written, *usage.letters, *texts]
        )
        self._outlines(letters)
        self._contents |= {file: fonts.as_woff(font, letters) for file, font in self._fonts.items()}
        result.media, baked.spans = self._archive(self._contents)
        if takes_any_text and self._fonts:
            whole = {file: fonts.as_woff(font, None) for file, font in self._fonts.items()}
            result.whole_fonts, baked.font_spans = self._archive(whole)
            result.letters = "".join(sorted(fonts.PLAIN_LETTERS.union(*texts)))
        return result

    def _file(self, path: Path, is_whole: bool) -> None:
        baked, own = self._result.baked, self._usage.find(path, "file")
        file, label = _page_file(self._places.on_page(path)), self._places.listed(path)
        if path.suffix.lower() in FONT_SUFFIXES:
            self._fonts[file] = font_for(FontFile(own))
        elif isinstance(source := self._usage.image(own), Drawing):
            label += self._artwork(file, own, is_whole)
        else:
            pixels = decode(own)
            cropped = None if is_whole else self._usage.crops.cropped(source, pixels)
            self._contents[file] = _as_webp(pixels if cropped is None else cropped)
            baked.sizes[file] = source.size
            label += "" if cropped is None else " (as cropped)"
        baked.files[str(file.path)] = file
        self._result.listing.append(label)

    def _artwork(self, file: File, own: File, is_whole: bool) -> str:
        """Returns what to say of it in the listing."""
        baked, usage = self._result.baked, self._usage
        artwork = usage.artwork(own)
        has_root, shown = layers.showable(artwork, usage, self._names, self._sources)
        if is_whole:
            has_root, shown = True, set(artwork.parts)

        def embedded(image: Image) -> Image:
            if not isinstance(image.source, Bitmap):
                return image
            cropped = None if is_whole else usage.crops.cropped(image.source, image.source.pixels)
            inner = _page_file(f"{file.path}/{len(self._contents)}.webp")
            self._contents[inner] = _as_webp(image.source.pixels if cropped is None else cropped)
            return replace(image, source=ImageFile(inner, image.source.size))

        kept = layers.pruned(artwork, has_root, shown, self._sources, embedded)
        for part in (kept.root, *kept.parts.values()):
            usage.note(part.picture)
        baked.artworks[file] = kept
        if has_root:
            baked.drawings[file] = Drawing(kept.picture, kept.size)
        return "" if has_root and shown >= artwork.parts.keys() else " (the parts that show)"

    def _families(self) -> None:
        """Those in the rehearsal, and those of Vivant's own font that the scene names."""
        usage, baked = self._usage, self._result.baked
        wanted = {each for each in usage.fonts if not isinstance(each, FontFile)}
        own = font_for(None).family.casefold()
        for name in self._names.strings:
            if name.casefold().startswith(own):
                with suppress(VivantError):
                    font_for(name)
                    wanted.add(name)
        if usage.fonts or self._fonts or "text" in usage.kept.names:
            wanted.add(None)
        for family in sorted(wanted, key=str):
            if family is not None and family.casefold() in _GENERIC:
                continue
            font = font_for(family)
            if fonts.is_open(font):
                name = f"{self._places.root}/_fonts/{font.file.path.stem}-{font.index}.woff"
                baked.families[family] = file = _page_file(name)
                self._fonts[file] = font
            else:
                self._result.notes.append(
                    f"The licence of the font {family!r} may forbid publishing it, so it shows "
                    "only for visitors who have it. If it allows that, give `font=` its file."
                )

    def _outlines(self, letters: set[str]) -> None:
        for face in sorted({each for each, *_ in self._usage.outlined}, key=str):
            texts = [
                (string, align) for each, string, align in self._usage.outlined if each == face
            ]
            on_page = face
            if isinstance(face, FontFile):
                on_page = FontFile(_page_file(self._places.on_page(face.file.path)))
            self._result.baked.glyphs[on_page] = fonts.glyph_table(face, texts, letters)

    def _archive(self, contents: dict[File, bytes]) -> tuple[bytes, dict[File, tuple[int, int]]]:
        if not contents:
            return b"", {}
        names = {file: str(file.path.relative_to(self._places.root)) for file in contents}
        archive = zipped({names[file]: each for file, each in contents.items()}, compress=False)
        spans = spans_in(archive)
        return archive, {file: spans[name] for file, name in names.items()}


def _page_file(place: str) -> File:
    # A page's files never change, and are never opened by their paths.
    return File(cast(Path, PurePosixPath(place)), (0, 0))


def _as_webp(pixels: NDArray[np.uint8]) -> bytes:
    image, stream = fit_for_browser(pixels), io.BytesIO()
    if image.width * image.height <= _MOST_LOSSLESS_PIXELS:
        image.save(stream, "WEBP", lossless=True)
    else:
        image.save(stream, "WEBP", quality=_PHOTO_QUALITY)
    return stream.getvalue()
