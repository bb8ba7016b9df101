from pathlib import Path

import vivant as v

# Stored recipes must open in every later release, so this file never changes.
VERSION_1 = Path(__file__).with_name("recipe-version-1.json")


def test_a_stored_recipe_opens_whole(tmp_path):
    stored = v.render("aquarium", tmp_path / "stored.gif", like=VERSION_1)
    spelled_out = v.render(
        "aquarium",
        tmp_path / "spelled-out.gif",
        params={"count": 20, "water": False},
        seed=7,
        size=(96, 54),
        start=0.5,
        duration=0.4,
        fps=10,
        loop=True,
        blur=2,
        quality=60,
        pointer=(300, 200),
        background="navy",
    )
    assert stored.frames == 4
    assert stored.path.read_bytes() == spelled_out.path.read_bytes()
