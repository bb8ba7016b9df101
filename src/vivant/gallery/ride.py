"""After *Safari Ride* by showell."""

import vivant as v
from vivant.kit import landscape as scenery

DAY = 60  # seconds, and one lap of the road
# North to the snow, west into the sunset, south under the moon and east into the dawn.
COURSE = [v.Bearing.degrees(d) for d in (8, 355, 320, 268, 248, 246, 235, 190, 150, 100, 72, 45)]


@v.animation(size=(960, 600), background="#8ECAE6", fit="adapt", loop=DAY)
def ride(
    f: v.Frame,
    speed: float = v.param(20.0, 10, 50, help="metres a second"),
    winding: float = v.param(1.0, 0, 2, help="how much the road bends"),
    lean: float = v.param(1.0, 0, 2, help="how far the rider leans"),
    mountains: str = v.param("classic", choices=["classic", "seeded"]),
    spacing: float = v.param(30.0, 8, 200, help="metres between trees"),
    flowers: bool = v.param(True, help="without them, an animated SVG is smaller"),
    haze: float = v.param(1.0, 0, 1),
    start: float = v.param(0.0, 0, 1, help="the time of day: 0.4 is sunset and 0.65 night"),
) -> v.Pictures:
    """A ride from day through sunset and night to dawn. The pointer turns your head."""
    phase = (start + f.phase) % 1
    light = scenery.daylight(phase, haze=haze)
    road = scenery.Road(COURSE, length=speed * DAY, winding=winding, seed=f.seed)
    rider = scenery.Rider(road, distance=phase * road.length)
    lens = rider.lens(f.box, f.pointer, lean=lean)

    far = scenery.skyline(f.seed + 1, ceiling=115, distance=0.62)
    near = (scenery.WEST, scenery.NORTH) if mountains == "classic" else scenery.skyline(f.seed)
    backdrop = [
        scenery.sky(lens, light),
        scenery.stars(lens, light, phase, f.seed),
        scenery.moon(lens, light),
        scenery.sun(lens, light),
        scenery.clouds(lens, light, phase, f.seed),
        scenery.birds(lens, light, phase),
        scenery.grass(lens, light),
        [each.draw(lens, light) for each in (*far, *near)],
        scenery.land(lens, light),
    ]
    return lens.leaned(
        None if f.transparent else backdrop,
        scenery.meadow(rider, lens, light, clumped=f.tweened) if flowers else None,
        rider.draw_road(lens, light),
        scenery.conifers(rider, lens, light, spacing=spacing),
        scenery.fireflies(rider, lens, light, phase),
    )
