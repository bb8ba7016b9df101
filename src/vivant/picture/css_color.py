"""Colours as CSS writes them. A page reads these too, so it needs no CSS library."""

import colorsys
import math
from typing import TypeAlias

_Rgba: TypeAlias = tuple[float, float, float, float]

_NAMED = """
aliceblue#f0f8ff antiquewhite#faebd7 aqua#00ffff aquamarine#7fffd4 azure#f0ffff beige#f5f5dc
bisque#ffe4c4 black#000000 blanchedalmond#ffebcd blue#0000ff blueviolet#8a2be2 brown#a52a2a
burlywood#deb887 cadetblue#5f9ea0 chartreuse#7fff00 chocolate#d2691e coral#ff7f50
cornflowerblue#6495ed cornsilk#fff8dc crimson#dc143c cyan#00ffff darkblue#00008b darkcyan#008b8b
darkgoldenrod#b8860b darkgray#a9a9a9 darkgreen#006400 darkgrey#a9a9a9 darkkhaki#bdb76b
darkmagenta#8b008b darkolivegreen#556b2f darkorange#ff8c00 darkorchid#9932cc darkred#8b0000
darksalmon#e9967a darkseagreen#8fbc8f darkslateblue#483d8b darkslategray#2f4f4f darkslategrey#2f4f4f
darkturquoise#00ced1 darkviolet#9400d3 deeppink#ff1493 deepskyblue#00bfff dimgray#696969
dimgrey#696969 dodgerblue#1e90ff firebrick#b22222 floralwhite#fffaf0 forestgreen#228b22
fuchsia#ff00ff gainsboro#dcdcdc ghostwhite#f8f8ff gold#ffd700 goldenrod#daa520 gray#808080
green#008000 greenyellow#adff2f grey#808080 honeydew#f0fff0 hotpink#ff69b4 indianred#cd5c5c
indigo#4b0082 ivory#fffff0 khaki#f0e68c lavender#e6e6fa lavenderblush#fff0f5 lawngreen#7cfc00
lemonchiffon#fffacd lightblue#add8e6 lightcoral#f08080 lightcyan#e0ffff lightgoldenrodyellow#fafad2
lightgray#d3d3d3 lightgreen#90ee90 lightgrey#d3d3d3 lightpink#ffb6c1 lightsalmon#ffa07a
lightseagreen#20b2aa lightskyblue#87cefa lightslategray#778899 lightslategrey#778899
lightsteelblue#b0c4de lightyellow#ffffe0 lime#00ff00 limegreen#32cd32 linen#faf0e6 magenta#ff00ff
maroon#800000 mediumaquamarine#66cdaa mediumblue#0000cd mediumorchid#ba55d3 mediumpurple#9370db
mediumseagreen#3cb371 mediumslateblue#7b68ee mediumspringgreen#00fa9a mediumturquoise#48d1cc
mediumvioletred#c71585 midnightblue#191970 mintcream#f5fffa mistyrose#ffe4e1 moccasin#ffe4b5
navajowhite#ffdead navy#000080 oldlace#fdf5e6 olive#808000 olivedrab#6b8e23 orange#ffa500
orangered#ff4500 orchid#da70d6 palegoldenrod#eee8aa palegreen#98fb98 paleturquoise#afeeee
palevioletred#db7093 papayawhip#ffefd5 peachpuff#ffdab9 peru#cd853f pink#ffc0cb plum#dda0dd
powderblue#b0e0e6 purple#800080 rebeccapurple#663399 red#ff0000 rosybrown#bc8f8f royalblue#4169e1
saddlebrown#8b4513 salmon#fa8072 sandybrown#f4a460 seagreen#2e8b57 seashell#fff5ee sienna#a0522d
silver#c0c0c0 skyblue#87ceeb slateblue#6a5acd slategray#708090 slategrey#708090 snow#fffafa
springgreen#00ff7f steelblue#4682b4 tan#d2b48c teal#008080 thistle#d8bfd8 tomato#ff6347
turquoise#40e0d0 violet#ee82ee wheat#f5deb3 white#ffffff whitesmoke#f5f5f5 yellow#ffff00
yellowgreen#9acd32 transparent#0000 none#0000
"""
NAMES = {entry.split("#")[0]: entry.split("#")[1] for entry in _NAMED.split()}
# "grad" ends as "rad" does, so it comes first.
_DEGREES_IN = {"deg": 1.0, "grad": 0.9, "rad": 180 / math.pi, "turn": 360.0}


def read_css_color(text: str) -> _Rgba | None:
    """sRGB in 0..1 from a name, hex, rgb(), hsl(), hwb(), oklab(), oklch() or color(srgb)."""
    word = text.strip().lower()
    if word in NAMES or word.startswith("#"):
        return _from_hex(NAMES.get(word, word[1:]))
    name, _, rest = word.partition("(")
    inside, slash, alpha = rest.removesuffix(")").partition("/")
    parts = [part.strip() for part in inside.split(",")] if "," in inside else inside.split()
    if len(parts) == 4 and "," in inside and not slash:
        slash, alpha = "/", parts.pop()
    if name == "color" and parts[:1] == ["srgb"]:
        name, parts = "color(srgb", parts[1:]
    try:
        first, second, third = parts
        red, green, blue = _from_function(name, first, second, third)
        opacity = _number(alpha.strip(), 1) if slash else 1.0
        return _clamped(red), _clamped(green), _clamped(blue), _clamped(opacity)
    except (ValueError, OverflowError):
        return None


def _from_hex(digits: str) -> _Rgba | None:
    if len(digits) not in (3, 4, 6, 8) or digits.strip("0123456789abcdef"):
        return None
    pairs = (digits if len(digits) > 4 else "".join([2 * digit for digit in digits])) + "ff"
    red, green, blue, alpha = [int(pairs[at : at + 2], 16) / 255 for at in (0, 2, 4, 6)]
    return red, green, blue, alpha


def _from_function(name: str, first: str, second: str, third: str) -> tuple[float, float, float]:
    if name in ("rgb", "rgba", "color(srgb"):
        k = 255 if name.startswith("rgb") else 1
        return _number(first, k) / k, _number(second, k) / k, _number(third, k) / k
    if name in ("hsl", "hsla"):
        saturation, lightness = _number(second, 100) / 100, _number(third, 100) / 100
        return colorsys.hls_to_rgb(_degrees(first) / 360, lightness, max(saturation, 0.0))
    if name == "hwb":
        white, black = _number(second, 100) / 100, _number(third, 100) / 100
        red, green, blue = colorsys.hls_to_rgb(_degrees(first) / 360, 0.5, 1.0)
        color, grey = max(1 - white - black, 0.0), white / max(white + black, 1.0)
        return red * color + grey, green * color + grey, blue * color + grey
    if name == "oklab":
        return _from_oklab(_number(first, 1), _number(second, 0.4), _number(third, 0.4))
    if name == "oklch":
        chroma, hue = _number(second, 0.4), math.radians(_degrees(third))
        return _from_oklab(_number(first, 1), chroma * math.cos(hue), chroma * math.sin(hue))
    raise ValueError(name)


def _from_oklab(lightness: float, a: float, b: float) -> tuple[float, float, float]:
    """Through the responses of the three kinds of cone, to amounts of light."""
    long = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3
    medium = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3
    short = (lightness - 0.0894841775 * a - 1.2914855480 * b) ** 3
    return (
        _level(4.0767416621 * long - 3.3077115913 * medium + 0.2309699292 * short),
        _level(-1.2684380046 * long + 2.6097574011 * medium - 0.3413193965 * short),
        _level(-0.0041960863 * long - 0.7034186147 * medium + 1.7076147010 * short),
    )


def _level(light: float) -> float:
    return 12.92 * light if light <= 0.0031308 else 1.055 * math.pow(light, 1 / 2.4) - 0.055


def _number(word: str, full: float) -> float:
    """`full` is what 100% stands for."""
    if word == "none":
        return 0.0
    value = float(word[:-1]) * full / 100 if word.endswith("%") else float(word)
    if not math.isfinite(value):
        raise ValueError(word)
    return value


def _degrees(word: str) -> float:
    for unit, degrees in _DEGREES_IN.items():
        if word.endswith(unit):
            return _number(word.removesuffix(unit), 0) * degrees % 360
    if word.endswith("%"):
        raise ValueError(word)
    return _number(word, 0) % 360


def _clamped(share: float) -> float:
    return min(max(share, 0.0), 1.0)
