"""Fields in vector files, and across workers."""

import numpy as np
import pytest

import vivant as v


def swirl(side, moves=True):
    @v.animation(size=(side, side))
    def scene(f):
        t = f.t * moves
        yield v.field(lambda x, y: v.hsl(x + 90 * t, 1, 0.5 + 0.3 * np.sin(y / 9)), size=f.box)
        yield v.circle((20 + 30 * f.t, 20), 5)

    return scene


def images_in(scene, file):
    v.render(scene, file, duration=0.5, fps=8)
    return file.read_text("utf-8").count("data:image/")


def test_an_animated_svg_embeds_a_still_field_once_and_a_small_changing_one_each_frame(tmp_path):
    assert images_in(swirl(300, moves=False), tmp_path / "still.svg") <= 2
    assert 4 <= images_in(swirl(40), tmp_path / "small.svg") <= 5


def test_an_endless_field_that_pans_takes_few_images(tmp_path):
    plane = v.field(lambda x, y: v.hsl(x + 40 * np.sin(y / 20)))
    scene = v.animation(lambda f: plane.move(-100 * f.t, 0), size=(60, 40))
    assert images_in(scene, tmp_path / "pan.svg") <= 2


def test_a_large_changing_field_is_refused_at_once(tmp_path):
    with pytest.raises(v.VivantError, match=r"a field .*f\.tweened.*WebP"):
        v.render(swirl(300), tmp_path / "large.svg", duration=3600)
    assert not list(tmp_path.iterdir())


def test_workers_paint_the_same_fields(tmp_path):
    for workers in (1, 2):
        (folder := tmp_path / str(workers)).mkdir()
        v.render(swirl(40), folder / "%d.png", duration=1, fps=6, workers=workers)
    alone, shared = ([v.image(it) for it in sorted(tmp_path.glob(f"{n}/*.png"))] for n in (1, 2))
    assert len(alone) == 6
    for one, other in zip(alone, shared, strict=True):
        assert (v.rasterize(one, (40, 40)) == v.rasterize(other, (40, 40))).all()
