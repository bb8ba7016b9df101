"""However a film is shared out, it is the one film, or it is refused."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from outputs import contents, decode

import vivant as v
from vivant.export.jobs import speedup
from vivant.paint.kernels import threads

IMPURE = """
import itertools, random, vivant as v
NAMES = {{f"star {{n}}" for n in range(40)}}
STARS = [random.random() for _ in range(40)]
counter = itertools.count()

@v.animation(size=(64, 40), duration=2, background="black")
def sky(f):
    for row, length in enumerate({}):
        yield v.rect(0, row, length, 1, fill="white")
"""
CAUSES = {
    "[int(name[5:]) for name in NAMES]": "order of a set",
    "[int(60 * star) for star in STARS]": "`random` at the top",
    "[next(counter)]": "a counter",
}


@pytest.fixture(autouse=True)
def own_scratch_and_hash_seeds(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("VIVANT_SCRATCH", str(tmp_path_factory.mktemp("scratch")))
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)


@pytest.mark.parametrize(("lengths", "cause"), CAUSES.items())
def test_told_to_use_workers_it_names_the_cause(tmp_path, lengths, cause):
    (tmp_path / "sky.py").write_text(IMPURE.format(lengths))
    with pytest.raises(v.VivantError, match=f"Frame 30 .*{cause}.*--workers 1"):
        v.render(tmp_path / "sky.py", tmp_path / "a.mp4", workers=2)
    assert set(contents(tmp_path)) == {"sky.py"}


@pytest.mark.parametrize("lengths", CAUSES)
def test_having_chosen_workers_it_finishes_in_one_process(tmp_path, monkeypatch, lengths):
    monkeypatch.setattr(speedup, "_WATCH_SECONDS", 0)
    monkeypatch.setattr(speedup, "_START_UP", -1e9)
    monkeypatch.setattr(threads, "_chosen_threads", 2)
    (tmp_path / "sky.py").write_text(IMPURE.format(lengths))
    made = v.render(tmp_path / "sky.py", tmp_path / "out" / "%02d.png")
    rows = np.array([frame[..., 0].sum(1) // 255 for frame in decode(made)])
    assert "One process" in made.notes[0] and len(rows) == 60
    if "counter" in lengths:
        assert rows[:, 0].tolist() == list(range(60))
    else:
        assert (rows == rows[0]).all()


VIEWS = [
    lambda a: a[:, 1],
    lambda a: a[::-1],
    lambda a: a.T[2],
    lambda a: a[1:3, ::2],
    lambda a: a.reshape(-1)[5:],
    lambda a: np.frombuffer(a.data, a.dtype, 6, 16),
    lambda a: np.lib.stride_tricks.as_strided(a, (4,), (40,)),
    lambda a: a.view(np.complex128).imag,
]


def aliased(picks, home):
    """Each view is stepped, and all of the first array is drawn."""

    class Views(v.Simulation, size=(64, 16), rate=10, duration=5, background="black"):
        def start(self, box, rng):
            buffer = bytearray(128)
            base = np.zeros((4, 4)) if home == "array" else np.ndarray((4, 4), float, buffer)
            return [base[:], buffer, {n: VIEWS[n](base) for n in picks}]

        def step(self, state, tick):
            for view in state[2].values():
                view += 0.125
            return state

        def view(self, state, f):
            held = state[0] if home == "array" else np.frombuffer(state[1])
            yield (v.rect(0, y, x, 1, fill="white") for y, x in enumerate(held.flat))

    return Views


def check_lengths(pixels, step, picks):
    expected = np.zeros((4, 4))
    for n in picks:
        VIEWS[n](expected)[...] += step / 8
    assert np.allclose(pixels[..., 0].sum(1) / 255, expected.ravel(), atol=0.1)


STATES = {"picks": st.sets(st.integers(0, 7), min_size=1), "home": st.sampled_from(["array", "b"])}


@given(**STATES, times=st.lists(st.integers(0, 49), min_size=1, max_size=4))
def test_views_in_a_state_hold_after_a_seek(picks, home, times):
    run = v.Run(aliased(picks, home))
    for step in [49, *times]:
        check_lengths(v.rasterize(run.picture(step / 10), run.size), step, picks)


@settings(max_examples=4)
@given(**STATES)
def test_views_in_a_state_hold_on_any_number_of_workers(tmp_path_factory, picks, home):
    films = [
        decode(v.render(aliased(picks, home), tmp_path_factory.mktemp("f") / "%02d.png", **each))
        for each in ({"fps": 10, "workers": 1}, {"fps": 10, "workers": 2})
    ]
    assert np.array_equal(*films)
    for step, pixels in enumerate(films[1]):
        check_lengths(pixels, step, picks)
