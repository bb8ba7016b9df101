"""Open country seen from a road: a lens, mountains, sky, and all that stands on the ground."""

from vivant.kit.landscape.ground import HILLS, Hills, grass, land
from vivant.kit.landscape.lens import RESTING_FOCAL, Lens
from vivant.kit.landscape.light import Light, daylight
from vivant.kit.landscape.ranges import NORTH, WEST, Range, skyline
from vivant.kit.landscape.road import Rider, Road
from vivant.kit.landscape.roadside import conifers, fireflies, meadow
from vivant.kit.landscape.skies import birds, clouds, moon, sky, stars, sun

__all__ = [
    "HILLS",
    "NORTH",
    "RESTING_FOCAL",
    "WEST",
    "Hills",
    "Lens",
    "Light",
    "Range",
    "Rider",
    "Road",
    "birds",
    "clouds",
    "conifers",
    "daylight",
    "fireflies",
    "grass",
    "land",
    "meadow",
    "moon",
    "sky",
    "skyline",
    "stars",
    "sun",
]
