import math

import numpy as np
import pytest

import vivant as v

# The scene's definition, step by step, on a canvas.
CANVAS_STEPS = """t => {
  const canvas = Object.assign(document.createElement("canvas"), {width: 198, height: 111});
  const pen = canvas.getContext("2d");
  const turns = [0, -1, 0, -1, 0, -1, 0, -1, 0, 1, 0, 1, 0, 1, 0, 1];
  pen.globalAlpha = 0.1;
  for (let i = 15, a = t; i >= 0; i--) {
    a += 1.5625 * turns[15 - i];
    const z = 1 + Math.cos(a) + (a < 6 ? 1 : 0);
    pen.lineTo(99 + 99 * Math.sin(a) / z, 49 + (i % 4 >= 2 ? 39 : -25) / z);
    pen.stroke();
    pen.drawImage(canvas, 0.1, i);
  }
  return Array.from(pen.getImageData(0, 0, 198, 111).data.filter((_, n) => n % 4 == 3));
}"""


def ink(t, size=(198, 111), **options):
    run = v.Run(v.load("white-room"), size=size, **options)
    pixels = v.rasterize(run.picture(t), run.size)
    assert (pixels[..., 3] == 255).all()
    return 255.0 - pixels[..., 0]


def ink_error(ours, theirs):
    """Over 3 x 3 blocks. Up to 10% lighter or 8 levels darker counts as none."""
    ours, theirs = (each.reshape(37, 3, 66, 3).mean(axis=(1, 3)) for each in (ours, theirs))
    return np.abs(ours - ours.clip(0.9 * theirs, theirs + 8)).sum() / theirs.sum()


def test_it_matches_its_steps_on_a_canvas(chromium):
    with chromium.new_page() as page:
        for t in (0, 2.3, 4, 6.4, 7.7, 9.1, 10.6, 13, 17.5):
            theirs = np.array(page.evaluate(CANVAS_STEPS, t), dtype=float)
            assert ink_error(ink(t), theirs) < 0.1, t
        assert ink_error(ink(17.7), theirs) > 0.3


@pytest.mark.parametrize("corner", range(5))
def test_a_corner_that_passes_through_the_eye_does_no_harm(corner):
    t = 3 * math.pi + 1.5625 * corner
    assert np.abs(ink(t) - ink(t + 1e-5)).max() < 24
    assert ink_error(ink(t), ink(t - 1e-3)) < 0.02
    assert 2 < ink(t).mean() < 40


def test_it_suits_a_screen_and_a_take_in_a_smaller_box_shows_the_same_room():
    assert v.Run(v.load("white-room")).size == (1188, 666)
    assert (
        np.abs(ink(2, box=v.Box(198, 111), pointer=(30, 20)) - ink(2, pointer=(180, 120))).max()
        <= 1
    )


def test_lines_are_sharp_at_1080p():
    # Through the left wall's near edge, which is upright and one unit wide.
    row = ink(5.5, size=(1920, 1080))[540, :600]
    rise = np.argmax(row > 0.8 * row.max()) - np.argmax(row > 0.1 * row.max())
    assert row.max() > 150
    assert rise <= 2
    assert (row > row.max() / 2).sum() == pytest.approx(1920 / 198, abs=2)


def test_parameters_and_pointer_change_the_room():
    plain = ink(1)
    assert np.array_equal(ink(2, params={"speed": 0.5}), plain)
    assert np.array_equal(ink(1, pointer=(594, 333)), plain)
    assert np.array_equal(ink(1, pointer=(1e6, 333)), ink(1, pointer=(1188, 333)))
    assert ink_error(ink(1, pointer=(1188, 333)), plain) > 0.3
    assert ink_error(ink(1, params={"walls": 7}), plain) > 0.3
    assert ink(1, params={"shade": 0}).sum() < 0.7 * plain.sum()
