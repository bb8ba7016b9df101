"""The chosen images, artwork and fonts in the forms that a page reads."""

import io
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import cast

import numpy as np
from numpy.typing import NDArray

from vivant.errors import VivantError
from vivant.export.web.site.contents import layers
from vivant.export.web.site.contents.fonts import characters
from vivant.export.web.site.contents.fonts.axes import axis_values
from vivant.export.web.site.contents.fonts.baking import FontBaker
from vivant.export.web.site.contents.places import Places
from vivant.export.web.site.contents.selection import FONT_SUFFIXES, Names, Selection
from vivant.export.web.site.contents.source import Source
from vivant.export.web.site.contents.usage import Usage
from vivant.export.web.site.contents.videos.segments import publish, with_all_found
from vivant.export.web.site.folder import spans_in, zipped
from vivant.export.web.site.playing.baked import Baked, cannot_wrap, resolved
from vivant.export.web.site.playing.crops import CropCheck, FixedAperture
from vivant.export.web.site.playing.videos import CAMERA_FILE
from vivant.geometry.box import Box
from vivant.media.fonts.lookup import font_for
from vivant.media.images import decode
from vivant.media.pixels import draw_svg
from vivant.media.video.animations import is_animation
from vivant.paint.canvas.files import fit_for_browser
from vivant.picture.assets import Bitmap, File, FontFile, ImageFile, SvgImage
from vivant.picture.nodes import Drawing, Image, Picture, Text
from vivant.picture.text.glyphs import FontName
from vivant.picture.text.wrapping import wrapped
from vivant.picture.video import VIDEO_SUFFIXES, VideoFrame
from vivant.privacy import without_folders

# A larger image is kept as a photo would be.
_MOST_LOSSLESS_PIXELS, _PHOTO_QUALITY = 600_000, 92
# CSS's generic families.
_GENERIC = ("sans-serif", "serif", "monospace")


@dataclass
class Baking:
    """`media` is a zip archive with no compression, for `baked` to slice."""

    baked: Baked
    media: bytes = b""
    fonts: bytes = b""  # for `baked.load_fonts`
    segments: dict[str, bytes] = field(default_factory=dict)  # of videos, by path in the folder
    listing: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Baker:
    def __init__(
        self, places: Places, usage: Usage, names: Names, sources: Mapping[Path, Source]
    ) -> None:
        self._places, self._usage, self._names = places, usage, names
        self._files, self._sources = list(sources), list(sources.values())
        self._result = Baking(Baked(places.home))
        self._contents: dict[File, bytes] = {}
        self._cropped: dict[File, tuple[str, list[list[FixedAperture]]]] = {}
        self._fonts: dict[FontName, FontName] = {}  # and their names on the page

    def bake(self, selection: Selection, texts: Iterable[str], scripts: Iterable[str]) -> Baking:
        """`texts` are what the scene may write, beyond its own strings and these scripts."""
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
        if usage.camera:
            self._camera(usage.camera)
        self._bake_fonts(texts, scripts)
        baked.check_crops = CropCheck(self._cropped) if self._cropped else None
        result.media, baked.spans = self._archive(self._contents)
        return result

    def _file(self, path: Path, is_whole: bool) -> None:
        baked, own = self._result.baked, self._usage.find(path, "file")
        file, label = _page_file(self._places.on_page(path)), self._places.listed(path)
        if str(file.path) in baked.files:  # A font may also be one that an SVG file uses.
            return
        if path.suffix.lower() in FONT_SUFFIXES:
            font_for(FontFile(own))  # It may be no font.
            self._fonts[FontFile(own)] = FontFile(file)
        elif self._is_video(own):
            label += self._video(file, own, is_whole)
            if own in self._usage.shown:  # An animated image may serve as a still too.
                self._contents[file], baked.sizes[file] = (
                    _as_webp(decode(own)),
                    baked.videos[file].size,
                )
        elif isinstance(source := self._usage.image(own), Drawing):
            label += self._artwork(file, own, is_whole)
        else:
            self._image(file, source, decode(own), file.path.name, is_whole)
            baked.sizes[file] = source.size
            label += " (as cropped)" if file in self._cropped else ""
        baked.files[str(file.path)] = file
        self._result.listing.append(label)

    def _is_video(self, own: File) -> bool:
        usage = self._usage
        if own in usage.videos or own.path.suffix.lower() in VIDEO_SUFFIXES:
            return True
        is_unseen = own not in usage.shown and "video" in usage.kept.names
        return is_unseen and is_animation(own) and len(usage.video(own).starts) > 1

    def _video(self, file: File, own: File, is_whole: bool) -> str:
        """Returns what to say of it in the listing."""
        usage, video = self._usage, self._usage.video(own)
        every = set(range(len(video.starts)))
        indices = every if is_whole else usage.frames.get(own, every)
        source, size = VideoFrame(own, video.size, 0), (round(video.size[0]), round(video.size[1]))
        shows = None if is_whole else usage.crops.showing(source, size)
        if shows is not None:
            self._cropped[file] = file.path.name, usage.crops.apertures(source)
        self._result.baked.videos[file], files = publish(video, indices, file, shows, _as_webp)
        self._result.segments |= files
        limits = [f"{len(indices):,} of {len(every):,} frames"] * (indices != every)
        limits += ["as cropped"] * (shows is not None)
        return f" ({', '.join(limits)})" if limits else ""

    def _camera(self, own: File) -> None:
        """Its visitors are found now. Its pictures are published only if the scene draws them."""
        baked, usage = self._result.baked, self._usage
        file = _page_file(f"{self._places.root}/_camera")
        baked.files[str(file.path)], baked.aliases[CAMERA_FILE] = file, str(file.path)
        baked.recorded[file] = with_all_found(usage.visitors(own), file)
        is_drawn = own in usage.videos
        label = self._video(file, own, False) if is_drawn else " (only where its visitors walk)"
        self._result.listing.append(own.path.name + label)

    def _image(
        self,
        file: File,
        source: Bitmap | ImageFile | SvgImage,
        pixels: NDArray[np.uint8],
        name: str,
        is_whole: bool,
    ) -> None:
        crops = self._usage.crops
        if not is_whole and (cropped := crops.cropped(source, pixels)) is not None:
            pixels, self._cropped[file] = cropped, (name, crops.apertures(source))
        self._contents[file] = _as_webp(pixels)

    def _artwork(self, file: File, own: File, is_whole: bool) -> str:
        """Returns what to say of it in the listing."""
        baked, usage = self._result.baked, self._usage
        artwork = usage.artwork(own)
        has_root, shown = layers.showable(artwork, usage, self._names, self._sources)
        if is_whole:
            has_root, shown = True, set(artwork.parts)

        def embedded(leaf: Image | Text) -> Image | Text:
            if isinstance(leaf, Text):
                usage.note(leaf)
                if not isinstance(font := leaf.font, FontFile):
                    return leaf
                self._file(font.file.path, False)
                return replace(leaf, font=self._fonts[font])
            if isinstance(source := leaf.source, SvgImage):
                pixels = draw_svg(source, usage.resolutions.size_of(source))
            else:
                pixels = cast(Bitmap, source).pixels
            inner = _page_file(f"{file.path}/{len(self._contents)}.webp")
            self._image(inner, cast(Bitmap, source), pixels, file.path.name, is_whole)
            return replace(leaf, source=ImageFile(inner, Box(*pixels.shape[1::-1])))

        kept = layers.pruned(artwork, has_root, shown, self._sources, embedded)
        baked.artworks[file] = kept
        if has_root:
            baked.drawings[file] = Drawing(kept.picture, kept.size)
        return "" if has_root and shown >= artwork.parts.keys() else " (the parts that show)"

    def _bake_fonts(self, texts: Iterable[str], scripts: Iterable[str]) -> None:
        usage, result, names = self._usage, self._result, self._names
        for name in self._families():
            self._fonts[name] = name
        if not self._fonts:
            return
        # A line may hold a folder's name, which the page's own scene will not.
        lines = [
            each
            for each in usage.lines
            if each.font in self._fonts and each.line == without_folders(each.line, Path())
        ]
        showing = characters.with_variants([*texts, *(each.line for each in lines)])
        written = [*names.kept, *names.written, *characters.PLAIN]
        axes = axis_values(self._files, (each.axes for each in usage.lines))
        possible = characters.with_variants(written) | characters.of_scripts(scripts)
        baker = FontBaker(showing, possible, axes, self._with_files)
        result.fonts, shaper = baker.bake(self._fonts, lines)
        may_wrap = usage.has_wrapped or any(b"wrap" in each.read_bytes() for each in self._files)
        result.baked.use_shaper(shaper, wrapped if may_wrap else cannot_wrap)
        result.notes += [
            f"The licence of the font {family!r} may forbid publishing it, so the page has only "
            "the letters that were seen to show. If it allows that, give `font=` its file."
            for family in dict.fromkeys(baker.withheld)
        ]

    def _families(self) -> list[FontName]:
        """Those in the rehearsal, and those of Vivant's own font that the scene names."""
        usage, own = self._usage, font_for(None).family.casefold()
        wanted = {each.font for each in usage.lines if not isinstance(each.font, FontFile)}
        for name in self._names.strings:
            if name.casefold().startswith(own) or name.casefold() in _GENERIC:
                with suppress(VivantError):
                    font_for(name)
                    wanted.add(name)
        has_text = usage.lines or usage.has_text or self._fonts or "text" in usage.kept.names
        return sorted({None, *wanted}, key=str) if has_text else []

    def _with_files(self, colors: Picture) -> Picture:
        """A colour glyph, with its pixels in the archive of media."""
        if not (isinstance(colors, Image) and isinstance(colors.source, Bitmap)):
            return colors
        file = _page_file(f"{self._places.root}/_glyphs/{len(self._contents)}.webp")
        self._contents[file] = _as_webp(colors.source.pixels)
        return replace(colors, source=ImageFile(file, colors.source.size))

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
