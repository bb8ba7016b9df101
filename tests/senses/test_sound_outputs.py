"""Sound in videos, decoded again. A click in the sound must meet a flash in the picture."""

import av
import numpy as np
import pytest
from PIL import Image
from sounds import RATE, click_times, clicks, heard, tone, write_sound
from waiting import until

import vivant as v

CLICKS = [0.5, 1.2, 2.5, 3.7]
FLASH = """
import vivant as v

@v.animation(size=(16, 16), background="black"{more})
def flash(f):
    yield v.rect(0, 0, 16, 16, fill="white" if f.sound.beat == 1 else "black")
"""


@pytest.fixture
def flash(tmp_path):
    def write(more=""):
        (tmp_path / "flash.py").write_text(FLASH.format(more=more))
        return tmp_path / "flash.py"

    return write


@pytest.fixture
def song(tmp_path):
    return write_sound(tmp_path / "song.mp3", [clicks(CLICKS, 4, 44_100)] * 2, 44_100)


def flash_times(video):
    with av.open(str(video)) as container:
        frames = container.decode(video=0)
        return [each.time for each in frames if each.to_ndarray(format="gray").mean() > 128]


@pytest.mark.parametrize("suffix", [".mp4", ".webm", ".mov"])
def test_a_file_sets_the_length_and_is_in_sync(tmp_path, flash, song, suffix):
    made = v.render(flash(), tmp_path / f"out{suffix}", sound=song, start=0.3)
    assert (made.frames, made.notes) == (111, ())
    wanted = np.subtract(CLICKS, 0.3)
    assert flash_times(made.path) == pytest.approx(wanted, abs=0.001)
    assert click_times(made.path) == pytest.approx(wanted, abs=0.002)
    assert heard(made.path)[0][-1] == pytest.approx(3.7, abs=0.025)


def test_workers_and_a_resume_give_the_same_file(tmp_path, flash, song, monkeypatch):
    scene = flash(', sound="song.mp3"')
    alone = v.render(scene, tmp_path / "alone.mov", workers=1).path.read_bytes()
    assert v.render(scene, tmp_path / "spread.mov", workers=2).path.read_bytes() == alone

    monkeypatch.setenv("VIVANT_SCRATCH", str(scratch := tmp_path / "scratch"))

    def stop(done, total):
        if done == 75:
            until(lambda: len(list(scratch.rglob("*.json"))) == 2)
            raise KeyboardInterrupt

    def interrupted():
        with pytest.raises(KeyboardInterrupt):
            v.render(scene, tmp_path / "resumed.mov", workers=1, progress=stop)

    interrupted()
    made = v.render(scene, tmp_path / "resumed.mov", workers=1)
    assert made.notes[0].startswith("Resuming") and made.path.read_bytes() == alone
    interrupted()
    write_sound(song, clicks([1.0], 4))
    made = v.render(scene, tmp_path / "resumed.mov", workers=1)
    assert made.notes[0].startswith("Starting over")
    assert flash_times(made.path) == pytest.approx([1])


def test_a_loop_cross_fades_its_sound_as_its_frames(tmp_path, flash):
    samples = clicks([1.5, 2.5], 6) + tone(100.3, 6, 0.1)
    song = write_sound(tmp_path / "song.wav", samples)
    made = v.render(flash(), tmp_path / "out.mov", sound=song, loop=True, duration=4.01)
    assert "with its sound does not come back" in made.notes[0]
    assert flash_times(made.path) == pytest.approx([0.5, 1.5], abs=0.001)
    assert click_times(made.path) == pytest.approx([0.5, 1.5], abs=0.002)
    # Its last sample is the one that comes before its first.
    out = heard(made.path)[1]
    assert len(out) == 4 * RATE
    assert np.r_[out[-9:], out[:9]] == pytest.approx(samples[RATE - 9 : RATE + 9], abs=1e-4)


def test_a_loop_of_a_whole_sound_has_all_of_it_and_no_dip(tmp_path, flash):
    samples = clicks([0.1], 2) + tone(100, 2, 0.1)
    song = write_sound(tmp_path / "song.wav", samples)
    made = v.render(flash(), tmp_path / "out.mov", sound=song, loop=True)
    assert np.abs(heard(made.path)[1] - np.roll(samples, -RATE // 2)).max() < 1e-4


def test_the_sound_of_a_scene_that_loops_repeats_exactly(tmp_path, flash):
    song = write_sound(tmp_path / "bar.wav", clicks([0.5], 2))
    made = v.render(flash(", loop=1"), tmp_path / "out.mov", sound=song, loop=True, duration=4)
    assert made.notes == ()
    assert flash_times(made.path) == pytest.approx([0.5, 2.5])
    assert click_times(made.path) == pytest.approx([0.5, 2.5], abs=0.002)


def test_a_format_with_no_sound_says_so_once_and_a_still_does_not(tmp_path, flash, song):
    made = v.render(flash(), tmp_path / "out.gif", sound=song, duration=0.2)
    assert made.notes == ("GIF holds no sound. For that, render to .mp4, .webm or .mov.",)
    still = v.render(flash(), tmp_path / "out.png", sound=song, at=1.2)
    assert still.notes == () and np.asarray(Image.open(still.path))[0, 0, 0] == 255


def test_a_scene_that_never_listens_still_gets_the_sound_and_may_not_replace_it(tmp_path, song):
    deaf = v.animation(size=(16, 16), background="red")(lambda f: [])
    made = v.render(deaf, tmp_path / "out.mp4", sound=song, duration=1.5)
    assert click_times(made.path) == pytest.approx(CLICKS[:2], abs=0.002)
    with pytest.raises(v.VivantError, match=r"reads out\.mp4"):
        v.render(deaf, made.path, sound=made.path)
    muted = v.render(deaf, tmp_path / "muted.mp4", like=made.path, sound="none")
    with av.open(str(muted.path)) as container:
        assert not container.streams.audio


def test_a_file_cut_short_is_said_and_mistakes_are_refused(tmp_path, flash, song):
    with pytest.raises(v.VivantError, match="The sound ends at 4 s"):
        v.render(flash(), tmp_path / "out.mp4", sound=song, start=5)
    with pytest.raises(v.VivantError, match="Record a take"):
        v.render(flash(), tmp_path / "out.mp4", sound="mic")
    with pytest.raises(v.VivantError, match="fetches nothing"):
        v.render(flash(), tmp_path / "out.mp4", sound="https://example.invalid/song.mp3")
    song.write_bytes(song.read_bytes()[: song.stat().st_size // 4])
    made = v.render(flash(), tmp_path / "out.mp4", sound=song)
    assert made.seconds == pytest.approx(1, abs=0.1)
    assert len(made.notes) == 1 and "cut short" in made.notes[0]
