"""The pictures in a video file, by FFmpeg: when each shows, and how to reach it."""

import os
import warnings
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import tee
from typing import Any, NamedTuple, TypeAlias

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from numpy.typing import NDArray

from vivant import limits
from vivant.caching import Cache
from vivant.errors import VivantError
from vivant.media.video.conversion import Converter, Orientation
from vivant.picture.assets import File
from vivant.picture.video import Video

# Others, such as playlists, would open further files and addresses.
_FORMATS = "mov,matroska,avi,mpegts,mpeg,ogg,flv,asf,mxf,nut,ivf,dv,rm,yuv4mpegpipe"
_BARE_FORMATS = "h264,hevc,m4v,mpegvideo,obu"
# These are opened only to say that they have no picture.
_SOUND_FORMATS = "mp3,wav,flac,aac,aiff"
# Matroska rounds times to milliseconds, so a frame may be stamped this much too late.
_MOST_ROUNDING = 0.0005
_USUAL_RATE = Fraction(25)
# Each holds frames of its own, and more than eight gain little.
_THREADS = min((os.cpu_count() or 1) + 1, 8)
# Seeking costs about as much as decoding this many frames.
_SEEK_COST = 8
# Seconds by which a whole file's packets may end before the length that it states.
_MOST_SHORTFALL = 0.25

# Frames that were passed on the way back to another, which playing in reverse needs next.
_passed: Cache[tuple[File, int], av.VideoFrame] = Cache(1 / 4)

_Demuxed: TypeAlias = "av.Packet[Any]"


class _Packet(NamedTuple):
    pts: int | None
    dts: int | None
    duration: int
    is_key: bool


class Stream:
    """Reads every packet's time once, and decodes only the first frame."""

    def __init__(self, file: File) -> None:
        self.file = file
        try:
            with open_container(file) as container:
                stream = self._stream_in(container)
                opening, packets = tee(_demuxed(container))
                own = (each for each in opening if each.stream_index == stream.index)
                first = next(_decoded(own, stream, threads=1), None)
                del opening, own  # They would hold on to every packet.
                self._index(container, stream, packets)
        except av.FFmpegError as error:
            is_system = isinstance(error, OSError) and not isinstance(error, av.InvalidDataError)
            cause = error.strerror if is_system else "It is damaged, or is no video"
            raise self.failure(cause) from None
        if first is None:
            raise self.failure("It is damaged")
        self.orientation = Orientation.of(first)
        self.is_opaque = not (
            first.format.has_palette or any(c.is_alpha for c in first.format.components)
        )
        size = self.orientation.size_of(first, self._pixel_shape)
        self.video = Video(file, size, self._duration, self._starts)
        if self._stated > self._duration:
            held = f"{self._duration:.3g} s of {self._stated:.3g} s"
            warnings.warn(f"{file.path.name} is cut short: it holds {held}.", stacklevel=1)

    def decoder(self) -> "StreamDecoder":
        return StreamDecoder(self)

    def failure(self, cause: str | None) -> VivantError:
        return VivantError(f"Cannot read the video {str(self.file.path)!r}. {cause}.")

    def key_before(self, index: int) -> int:
        """The last frame up to `index` from which decoding can start."""
        return self._keys[bisect_right(self._keys, index) - 1]

    def _stream_in(self, container: InputContainer) -> av.VideoStream:
        """An animated AVIF has a still before its frames."""
        covers = Disposition.attached_pic
        pictures = [it for it in container.streams.video if covers not in it.disposition]
        stream = min(pictures, key=lambda it: it.frames == 1, default=None)
        if stream is None:
            raise VivantError(f"{self.file.path.name} has no picture.")
        if stream.codec_context is None:
            raise self.failure("FFmpeg has no decoder for it")
        limits.IMAGE_PIXELS.check(stream.width * stream.height)
        return stream

    def _index(
        self, container: InputContainer, stream: av.VideoStream, demuxed: Iterable[_Demuxed]
    ) -> None:
        self.number, self._pixel_shape = stream.index, stream.sample_aspect_ratio or Fraction(1)
        packets, end = _packets(demuxed, stream.index)
        if not packets:
            raise self.failure("It ends before its first frame")
        tick, rate = stream.time_base or 1 / _USUAL_RATE, stream.guessed_rate or _USUAL_RATE
        # Where FFmpeg has only guessed the times, frames are counted from the start.
        kind, reorders = container.format.name, stream.codec_context.has_b_frames
        is_guessed = kind == "mpeg" or (kind == "avi" and reorders)
        is_stamped = not is_guessed and all(it.pts is not None for it in packets)
        if is_stamped:
            packets = sorted({it.pts: it for it in packets}.values())
        self.stamps = [it.pts or 0 for it in packets] if is_stamped else None
        self.decoding_stamps = [it.pts or 0 if it.dts is None else it.dts for it in packets]
        self._keys = [n for n, it in enumerate(packets) if not n or (is_stamped and it.is_key)]
        ticks = self.stamps or self.decoding_stamps
        if len(set(ticks)) < len(ticks):
            ticks, tick, packets[-1] = list(range(len(ticks))), 1 / rate, _Packet(0, 0, 1, False)
        rounding = min(float(tick) / 2, _MOST_ROUNDING) if tick < 1 / (8 * rate) else 0.0
        self._starts = tuple(((np.array(ticks) - ticks[0]) * float(tick) - rounding).tolist())
        last = packets[-1].duration * tick or 1 / rate
        self._duration = float((ticks[-1] - ticks[0]) * tick + last)
        stated = (container.duration or 0) / av.time_base
        if kind == "avi":  # FFmpeg scales its duration by the bytes that are left.
            stated = float(stream.frames * tick)
        self._stated = stated if stated > end + _MOST_SHORTFALL else 0.0


def open_container(file: File) -> InputContainer:
    formats = f"{_FORMATS},{_BARE_FORMATS},{_SOUND_FORMATS}"
    allowed = {"format_whitelist": formats, "protocol_whitelist": "file"}
    name = str(file.path.absolute())
    return av.open(name, "r", container_options=allowed, metadata_errors="ignore")


def _demuxed(container: InputContainer, *streams: av.VideoStream) -> Iterator[_Demuxed]:
    """The whole packets of these streams, or of all, as far as the file can be read."""
    with suppress(av.InvalidDataError, av.EOFError):
        yield from (it for it in container.demux(*streams) if it.size and not it.is_corrupt)


def _packets(demuxed: Iterable[_Demuxed], number: int) -> tuple[list[_Packet], float]:
    """Those of one stream that show, and the seconds until the last of any stream ends."""
    packets, end = list[_Packet](), 0.0
    for each in demuxed:
        stamp, length = each.dts if each.pts is None else each.pts, each.duration or 0
        end = max(end, ((stamp or 0) + length) * float(each.time_base or 0))
        # An edit list, as a trimmed file has, discards frames.
        if each.stream_index == number and not each.is_discard:
            packets.append(_Packet(each.pts, each.dts, length, each.is_keyframe))
            limits.FRAMES.check(len(packets))
    return packets, end


class StreamDecoder:
    """A frame that is lost to damage shows as the next one that is not, in any order of reading."""

    def __init__(self, stream: Stream) -> None:
        self._stream, self.position = stream, -1
        self._container: InputContainer | None = None
        self._frames: Iterator[tuple[int, av.VideoFrame]] = iter(())
        self._latest: tuple[int, av.VideoFrame] | None = None
        self._converter = Converter(stream.orientation)

    def is_near(self, index: int) -> bool:
        return self._is_ahead(index) or _passed.get((self._stream.file, index)) is not None

    def read(self, index: int, size: Sequence[float]) -> NDArray[np.uint8]:
        with self._explained():
            return self._converter.pixels(self.frame(index), size)

    def read_small(self, index: int, size: tuple[int, int]) -> NDArray[np.uint8]:
        with self._explained():
            return self._converter.small(self.frame(index), size)

    def frame(self, index: int) -> av.VideoFrame:
        if passed := _passed.get((self._stream.file, index)):
            return passed
        is_seek = self._latest is None or not self._is_ahead(index)
        if is_seek:
            self._seek(index)
        while self._latest and self._latest[0] < index and (found := next(self._frames, None)):
            if is_seek:
                number, frame = self._latest
                size = sum(plane.buffer_size for plane in frame.planes)
                _passed.put((self._stream.file, number), frame, size)
            self._latest = found
        if self._latest is None:
            raise self._stream.failure("It is damaged")
        self.position = index
        return self._latest[1]

    def close(self) -> None:
        self._frames, self._latest = iter(()), None
        if self._container is not None:
            self._container.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except av.FFmpegError as error:
            raise self._stream.failure(error.strerror) from None

    def _is_ahead(self, index: int) -> bool:
        return self._stream.key_before(index) - _SEEK_COST <= self.position <= index

    def _seek(self, index: int) -> None:
        """Some formats land past the time asked for, so try ever earlier key frames."""
        stream, key, stride = self._stream, self._stream.key_before(index), 1
        while True:
            if key == 0 or self._container is None:
                self.close()
                self._container = open_container(stream.file)
            video = self._container.streams[stream.number]
            assert isinstance(video, av.VideoStream)
            if key and stream.stamps:
                stamps = stream.stamps if stride == 1 else stream.decoding_stamps
                self._container.seek(stamps[key], stream=video)
            packets = _demuxed(self._container, video)
            self._frames = self._numbered(_decoded(packets, video, _THREADS, from_key=key > 0))
            self._latest = next(self._frames, None)
            if key == 0 or (self._latest and self._latest[0] <= index):
                return
            key, stride = stream.key_before(max(key - stride + 1, 0)), 4 * stride

    def _numbered(self, frames: Iterator[av.VideoFrame]) -> Iterator[tuple[int, av.VideoFrame]]:
        stamps = self._stream.stamps
        if stamps is None:
            return enumerate(frames)
        return ((bisect_right(stamps, it.pts) - 1, it) for it in frames if it.pts is not None)


def _decoded(
    packets: Iterable[_Demuxed], stream: av.VideoStream, threads: int, from_key: bool = False
) -> Iterator[av.VideoFrame]:
    """In the order shown. With `from_key`, it starts at the first key frame that it meets."""
    context = stream.codec_context
    has_alpha = any(key.lower() == "alpha_mode" for key in stream.metadata)
    if has_alpha and context.name in ("vp8", "vp9"):  # FFmpeg's own decoders drop it.
        context = av.CodecContext.create("libvpx-vp9" if context.name == "vp9" else "libvpx", "r")
    if not context.is_open:
        context.thread_count = threads
        context.thread_type = av.codec.context.ThreadType.AUTO
    first: int | None = None
    for packet in packets:
        if from_key and first is None and packet.is_keyframe:
            first = packet.pts
        if not (from_key and first is None):
            with suppress(av.InvalidDataError, av.EOFError):
                # Frames that show before their key frame refer to others before it.
                decoded = context.decode(packet)
                yield from (it for it in decoded if first is None or (it.pts or 0) >= first)
    with suppress(av.InvalidDataError, av.EOFError):
        yield from (it for it in context.decode(None) if first is None or (it.pts or 0) >= first)
