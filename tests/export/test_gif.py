import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from outputs import decode, painted
from pixels import psnr, shrink

import vivant as v


def test_a_dot_on_nothing_is_one_dot_in_each_frame(tmp_path):
    @v.animation(size=(60, 20), duration=3)
    def dot(f):
        yield v.circle((10 + 20 * int(f.t), 10), 6, fill="black")

    frames = decode(v.render(dot, tmp_path / "a.gif", fps=1))
    assert len(frames) == 3
    for number, frame in enumerate(frames):
        assert np.array_equal(frame[..., 3] == 255, painted(dot, number)[..., 3] >= 128)
        assert tuple(frame[10, 10 + 20 * number]) == (0, 0, 0, 255)


@given(
    seed=st.integers(0, 99),
    size=st.tuples(st.integers(1, 120), st.integers(1, 90)),
    colors=st.sampled_from([1, 2, 17, 255]),
    clear=st.booleans(),
)
def test_frames_of_few_colors_come_back_exactly(tmp_path, seed, size, colors, clear):
    """Noise fills the compressor's table. Parts of it hold still, change, go clear or vanish."""
    rng = np.random.default_rng(seed)
    palette = rng.integers(0, 256, (colors, 4), dtype=np.uint8) | np.uint8([0, 0, 0, 255])
    palette[0] *= not clear
    frames = [palette[rng.integers(0, colors, size[::-1])]]
    for share in rng.choice([0, 0.02, 0.5, 1], 3):
        fresh = palette[rng.integers(0, rng.choice([1, colors]), size[::-1])]
        frames.append(np.where(rng.random((*size[::-1], 1)) < share, fresh, frames[-1]))

    @v.animation(size=size, duration=4, background=None if clear else "red")
    def noise(f):
        yield v.image(frames[int(f.t)])

    made = decode(v.render(noise, tmp_path / "a.gif", fps=1))
    for got, wanted in zip(made, frames, strict=True):
        assert np.array_equal(got * (got[..., 3:] > 0), wanted)


@v.animation(size=(192, 96), duration=2)
def dawn(f):
    yield v.rect(0, 0, 96, 96, fill=v.linear_gradient((0, 0), (96, 96), ["#013", "#4ad", "#fdb"]))
    hues = [v.hsl(180 * f.t + shift, 0.8, 0.5) for shift in (0, 40, 80)]
    yield v.rect(96, 0, 96, 96, fill=v.linear_gradient((96, 0), (192, 96), hues))


def test_colors_may_change_wholly_and_what_is_still_never_flickers(tmp_path):
    frames = decode(v.render(dawn, tmp_path / "a.gif", fps=10))
    for number, frame in enumerate(frames):
        assert np.array_equal(frame[:, :96], frames[0][:, :96])
        assert psnr(frame, painted(dawn, number / 10)) > 38


def test_a_wide_gradient_does_not_band(tmp_path):
    @v.animation(size=(512, 256))
    def sky(f):
        yield v.rect(0, 0, 512, 256, fill=v.linear_gradient((0, 0), (0, 256), ["#024", "#8cf"]))
        yield v.circle((256, 0), 300, fill=v.radial_gradient((256, 0), 300, ["#fc68", "#fc60"]))

    got, wanted = decode(v.render(sky, tmp_path / "a.gif", at=0))[0], painted(sky, 0)
    # Bands are errors that stay when seen from afar. A dither's average out.
    assert psnr(shrink(got, 4), shrink(wanted, 4)) > psnr(got, wanted) + 5 > 43


def test_a_small_new_color_is_not_lost(tmp_path):
    @v.animation(size=(200, 100), duration=2, background="#024")
    def spark(f):
        yield v.rect(0, 0, 200, 100, fill=v.linear_gradient((0, 0), (200, 90), ["#024", "#8cf"]))
        if f.t >= 1:
            yield v.rect(50, 49, 2, 2, fill="red")

    assert tuple(decode(v.render(spark, tmp_path / "a.gif", fps=1))[1][50, 50]) == (255, 0, 0, 255)


def test_nothing_leaves_a_trail_on_a_flat_ground(tmp_path):
    @v.animation(size=(160, 40), duration=1, background="#123")
    def comet(f):
        at = (20 + 120 * f.t, 20)
        yield v.circle(at, 16, fill=v.radial_gradient(at, 16, ["#fff", "#f804", "#00f0"]))

    last = decode(v.render(comet, tmp_path / "a.gif"))[-1]
    assert (last[:, :110] == (0x11, 0x22, 0x33, 255)).all()
