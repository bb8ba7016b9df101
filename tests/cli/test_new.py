import numpy as np
import pytest
from outputs import contents, painted

import vivant as v
from vivant import gallery


@pytest.mark.parametrize("name", gallery.NAMES)
def test_a_copy_is_whole_and_draws_what_the_gallery_draws(tmp_path, name):
    file = v.new(tmp_path / "2nd try", name)
    assert not [text for text in contents(tmp_path).values() if b"vivant.gallery" in (text or b"")]
    assert np.array_equal(painted(file, 1, size=(96, 54)), painted(name, 1, size=(96, 54)))


def test_the_artwork_of_a_copy_is_its_owners_to_change(tmp_path):
    file = v.new(tmp_path / "card", "meteors")
    with (tmp_path / "card_art" / "paper.py").open("a") as paper:
        paper.write("CREAM = 'lime'\n")
    assert painted(file, 0)[0, 0].tolist() == [0, 255, 0, 255]


def test_nothing_is_written_if_the_artwork_would_land_on_something(tmp_path):
    (tmp_path / "card_art").mkdir()
    with pytest.raises(v.VivantError, match="card_art exists already"):
        v.new(tmp_path / "card", "meteors")
    assert contents(tmp_path) == {"card_art": False}
