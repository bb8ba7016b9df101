"""Whatever has been done in the studio, the settings of a still render the frame that shows."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import vivant as v
from vivant.hosts.studio.form import Form
from vivant.live.local import LocalSession
from vivant.loading import open_run


def marks(f, *numbers):
    places = [each.at for each in f.pointers]
    return [v.circle(f.box, 1 + len(f.keys) + f.seed), v.text(repr((numbers, places)), (0, 0))]


@v.animation(size=(40, 20), fit="adapt")
def moment(f, gain=v.param(1, 0, 9)):
    return marks(f, gain, round(f.t, 4))


class Total(v.Simulation, size=(40, 20), fit="adapt"):
    gain = v.param(1, 0, 9)

    def start(self, box, rng):
        return box.width

    def step(self, total, tick):
        return total + self.gain + len(tick.pointers) + tick.box.height

    def view(self, total, f):
        return marks(f, total, self.gain)


class Painted(Total, clear=False, fit="letterbox"):
    pass


SIZES = [(40, 20), (80, 40), (30, 30)]
ACTIONS = st.sampled_from(
    [
        {"type": "pointer", "id": 0, "at": [3, 4], "down": False},
        {"type": "gone", "id": 0},
        *({"type": "key", "name": "a", "down": down} for down in (True, False)),
        *({"type": "set", "name": "gain", "value": value} for value in (1, 2, 3)),
        *({"type": "pause", "paused": paused} for paused in (True, False)),
        *({"type": "seek", "t": t} for t in (0, 0.4, 5.3)),
        {"type": "restart", "seed": 2},
        *SIZES,
    ]
)


@pytest.mark.parametrize("scene", [moment, Total, Painted])
@given(script=st.lists(st.tuples(ACTIONS, st.integers(0, 9)), min_size=6, max_size=16))
def test_a_stills_settings_give_the_frame_on_screen(tmp_path_factory, scene, script):
    session, size, now = LocalSession(scene, is_preview=True), SIZES[0], 0.0
    for action, frames in [*script, ({"type": "pause", "paused": True}, 1)]:
        if action in SIZES:
            session.preview(size := action, None)
        else:
            session.handle(action)
        for _ in range(frames):
            session.frame(now := now + 0.05)
    while not session.is_idle:
        session.frame(now)
    form = Form("still", "a", ".png", size)
    settings = form.settings(session, session.t)
    if form.needs_take(session):
        settings = replace(settings, input=tmp_path_factory.mktemp("still") / form.take)
        session.save_take(settings.input)
    run = open_run(scene, settings)
    assert (run.size, run.view(settings.at)) == (size, session.view_at(settings.at))
    session.close()
