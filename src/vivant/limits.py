"""How much of anything Vivant takes. Past a limit it refuses before doing any work."""

from typing import NamedTuple

from vivant.errors import VivantError


class Limit(NamedTuple):
    what: str
    most: int

    def check(self, amount: float, advice: str = "") -> None:
        if amount > self.most:
            counted = f"{amount:,.0f}" if amount < 1e100 else "past counting"
            raise VivantError(
                f"Too many {self.what}: {counted}. The limit is {self.most:,}.{advice}"
            )


# The largest frame that H.264 and most GPUs hold.
CANVAS_SIDE = Limit("pixels along a side of the canvas", 16_384)
# The largest page that PDF readers take: 200 inches.
PAPER_SIDE = Limit("millimetres along a side of the paper", 5080)
# What GIF and WebP can count.
PLAYS = Limit("plays of an animation", 65_535)
# Twice a 100-megapixel photo; 800 MB once decoded.
IMAGE_PIXELS = Limit("pixels in an image", 200_000_000)
# libpng's own limit. Decoders and painters hold whole rows, at many bytes a pixel.
IMAGE_SIDE = Limit("pixels along a side of an image", 1_000_000)
CROWD_MEMBERS = Limit("members in a crowd", 5_000_000)
PATH_POINTS = Limit("points in a path or mesh", 5_000_000)
# Each is weighed against each of the other path's.
MORPH_CONTOURS = Limit("contours in a path that morphs", 2_000)
# Painters recurse, and must stay well inside Python's own limit.
GROUP_DEPTH = Limit("levels of nested groups", 100)
# Also stops a scene that shows itself.
INSET_DEPTH = Limit("levels of insets within insets", 16)
# Also stops a view that would yield for ever.
GROUP_CHILDREN = Limit("pictures in a group", 1_000_000)
# A part that is used twice counts twice, so a picture that doubles at each level soon passes these.
PICTURE_NODES = Limit("pictures within a picture", 5_000_000)
PICTURE_POINTS = Limit("points, letters and members within a picture", 200_000_000)
LIST_DEPTH = Limit("levels of nested lists of pictures", 1000)
LISTS = Limit("lists of pictures in a group", 1_000_000)
# An octave of noise takes about 250. Past this, a driver takes many seconds to compile a shader.
FIELD_STEPS = Limit("operations in a field", 20_000)
# What WebGL2 promises of a block of uniforms, and half of its textures.
FIELD_NUMBERS = Limit("numbers in a field", 4096)
FIELD_ARRAYS = Limit("arrays that a field samples", 8)
# 32-bit floats can count this far.
FIELD_ELEMENTS = Limit("elements in an array that a field samples", 2**24)
GRADIENT_COLORS = Limit("colours in a gradient", 65_536)
DASH_LENGTHS = Limit("lengths in a dash pattern", 10_000)
# Past this Skia would draw a solid line, and a browser would hang.
DASHES = Limit("dashes along an outline", 1_000_000)
TEXT_LENGTH = Limit("characters in a text", 100_000)
FONT_MASTERS = Limit("masters of a variable font on a page", 128)
# A day. Its levels take 850 MB of the temporary folder.
SOUND_SECONDS = Limit("seconds of sound", 86_400)
SOUND_BANDS = Limit("bands of sound", 4096)
TAKE_BYTES = Limit("bytes in a take", 500_000_000)
# About an hour of a pointer that never rests, in 100 MB. A session plays on past it.
SESSION_EVENTS = Limit("events that a live session keeps for its take", 200_000)
SVG_ELEMENTS = Limit("elements in an SVG file, counting each `use` in full", 500_000)
SVG_BYTES = Limit("bytes in an SVG file", 50_000_000)
SVG_NESTING = Limit("levels of SVG files within an SVG file", 4)
SVG_VALUE = Limit("characters in a CSS value, with its variables", 100_000)
# Each is a pass over every pixel, and each weight of a kernel costs as much.
SVG_FILTER_STEPS = Limit("primitives in an SVG filter", 256)
SVG_KERNEL = Limit("weights in a convolution kernel", 1024)
# Each is an image of its own.
SVG_RESVG_PARTS = Limit("elements of an SVG file for resvg to draw", 5000)
# An element counts once for each group round it that resvg draws.
SVG_REWRITTEN_BYTES = Limit("bytes of SVG for resvg to draw", 200_000_000)
# Photoshop's own limit.
LAYERS = Limit("layers in a file", 8000)
# 4 GB once decoded.
LAYER_PIXELS = Limit("pixels in the layers of a file", 1_000_000_000)
LAYER_BYTES = Limit("bytes in a layered file", 4_000_000_000)
# Once unpacked. Apple's emoji take 190 MB.
FONT_BYTES = Limit("bytes in a font", 256_000_000)
CHOSEN_IMAGE_BYTES = Limit("bytes in a chosen image", 200_000_000)
# A browser moves and paints each member on its own, and crawls well before this.
ANIMATED_MEMBERS = Limit("members of crowds in a frame of animated SVG or Lottie", 5_000)
# Each is an element that the browser keeps, in view or not.
ANIMATED_THINGS = Limit("separate things in animated SVG or Lottie", 100_000)
# In all the images that come after the first frame: about 30 frames of 1080p.
ANIMATED_PIXELS = Limit("pixels of changing images in animated SVG or Lottie", 64_000_000)
# Two days at 60 frames a second.
FRAMES = Limit("frames", 10_000_000)
# Two days of a simulation at 60 steps a second, and an hour's work for a light one.
SEEK_STEPS = Limit("steps to reach a time in a simulation or kept paint", 10_000_000)
# What Linux and macOS hold.
FILE_NAME_BYTES = Limit("bytes in a file's name", 255)
PATH_BYTES = Limit("bytes in a path", 4000)
BLUR_SAMPLES = Limit("samples of motion blur", 1024)
FRAME_RATE = Limit("frames a second", 1000)
SHEET_CELLS = Limit("cells in a contact sheet", 1024)
# More than any one machine has cores for. Past it, use a cluster.
WORKERS = Limit("workers", 512)
