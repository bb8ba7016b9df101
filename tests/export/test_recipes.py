"""Recipes, and the contact sheets that people pick them from."""

import json

import numpy as np
import pytest
from outputs import decode, painted
from PIL import Image

import vivant as v
from vivant.export.recipes.recipe import read_recipe

AWKWARD = 'cod & <eel> "x" </script> (l\'été) \\ \\\\ 魚 &amp; 100%\n' + "long " * 70


@v.animation(size=(48, 32), loop=1, background="#024")
def specks(
    f,
    count=v.param(3, 1, 60),
    note=v.param(""),
    tint=v.param("#fa0"),
    photo=v.param(None, kind="image"),
):
    if photo:
        yield v.image(photo, size=(48, 32))
    yield v.circles(f.rng.random((count, 2)) * f.box + 9 * f.phase, 3, color=tint)


@pytest.mark.parametrize("suffix", ["png", "mp4", "webm", "mov", "gif", "webp", "svg", "pdf"])
def test_like_makes_it_again(tmp_path, suffix):
    timing = {"at": 0.25} if suffix in ("png", "pdf") else {"duration": 0.4, "fps": 10}
    values = {"count": 7, "note": AWKWARD}
    made = v.render(
        specks, tmp_path / f"a.{suffix}", seed=5, size=(96, 64), params=values, **timing
    )
    recipe = read_recipe(made.path)
    assert (recipe["version"], recipe["vivant"]) == (2, v.__version__)
    assert (recipe["scene"], recipe["seed"], recipe["size"]) == ("specks", 5, [96, 64])
    assert recipe["params"] == {**values, "tint": "#fa0"}
    assert tmp_path.name.encode() not in made.path.read_bytes()
    again = v.render(specks, tmp_path / f"b.{suffix}", like=made)
    assert read_recipe(again.path) == recipe and again.notes == ()
    if suffix not in ("svg", "pdf"):
        assert np.array_equal(decode(again), decode(made))


def test_flags_override_and_what_does_not_fit_is_dropped(tmp_path):
    video = v.render(specks(count=9), tmp_path / "a.mp4", seed=2, quality=40, start=0.5, loop=True)
    still = v.render(specks, tmp_path / "a.png", like=video, params={"Tint": "red"})
    assert np.array_equal(decode(still)[0], painted(specks(count=9, tint="red"), 0.5, seed=2))
    assert v.render(specks, tmp_path / "a.webm", like=still, fps=10).frames == 10
    assert "loop" not in read_recipe(v.render(specks, video, like=video, loop=False).path)


def test_an_image_is_recorded_by_its_bare_name(tmp_path):
    private = tmp_path / "far" / "private-folder"
    private.mkdir(parents=True)
    Image.new("RGB", (4, 4), "teal").save(private / "me.png")
    made = v.render(specks, tmp_path / "a.png", params={"photo": private / "me.png"})
    assert read_recipe(made.path)["params"]["photo"]["file"] == "me.png"
    assert b"private-folder" not in made.path.read_bytes()
    with pytest.raises(v.VivantError, match=r"'me\.png'.*--set photo="):
        v.render(specks, tmp_path / "b.png", like=made)
    v.render(specks, tmp_path / "b.png", like=made, params={"photo": private / "me.png"})
    (private / "me.png").rename(tmp_path / "me.png")
    assert np.array_equal(decode(v.render(specks, tmp_path / "c.png", like=made)), decode(made))


def test_a_recipe_is_only_data(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "trap.py").write_text("raise SystemExit('ran')")
    Image.new("RGB", (4, 4)).save(tmp_path / "secret.png")
    recipe = {"format": "vivant-recipe", "version": 1, "scene": str(tmp_path / "trap.py")}
    file = tmp_path / "inner" / "r.json"
    file.write_text(json.dumps({**recipe, "seed": 4, "output": "x.png"}, indent=2), "utf-8-sig")
    made = v.render(specks, tmp_path / "a.png", like=file)
    assert np.array_equal(decode(made)[0], painted(specks, 0, seed=4))
    file.write_text(json.dumps({**recipe, "params": {"photo": "../secret.png"}}))
    with pytest.raises(v.VivantError, match="not beside it"):
        v.render(specks, tmp_path / "a.png", like=file)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no recipe"),
        ("just words", "no recipe"),
        ("GIF89a", "damaged"),
        ('{"format":"vivant-recipe","version":1', "damaged"),
        ('{"format":"vivant-recipe","version":3}', "version 3"),
        ('{"format":"vivant-recipe","version":1,"seed":"x"}', "bad seed"),
        ('{"format":"vivant-recipe","version":1,"size":[1e9,1]}', "limit"),
        ('{"format":"vivant-recipe","version":1,"at":NaN}', "at"),
        pytest.param(
            f'{{"format":"vivant-recipe","version":1,"blur":{10**400}}}', "limit", id="huge"
        ),
        pytest.param(
            '{"format":"vivant-recipe","version":2,"input":{"sha256":"0","file":"'
            + "a" * 300
            + '"}}',
            "not beside it",
            id="long name",
        ),
        ('{"format":"vivant-recipe","version":1,"scene":"b","params":{"x":1}}', "does not have"),
    ],
)
def test_bad_recipes(tmp_path, text, message):
    (tmp_path / "like.png").write_text(text)
    with pytest.raises(v.VivantError, match=message):
        v.render(specks, tmp_path / "a.png", like=tmp_path / "like.png")


@pytest.mark.parametrize("name", ["a.gif", "a.lottie"])
def test_a_damaged_container_is_named(tmp_path, name):
    v.render(specks, file := tmp_path / name, duration=0.05, fps=20)
    content = bytearray(file.read_bytes())
    if name == "a.gif":
        at = content.index(b"\0,\0\0\0\0") + 6  # the frame's size
    else:
        at = content.rindex(b"PK\5\6") + 16  # where the archive's index lies
    content[at : at + 4] = b"\xff\xff\xff\x7f"
    file.write_bytes(content)
    with pytest.raises(v.VivantError, match=f"{name} is damaged"):
        read_recipe(file)


def place_of(cell, page):
    """Where a picture lies on a sheet, as (row, column) in pixels."""
    height, width = cell.shape[:2]
    for y, x in np.argwhere((page == cell[0, 0]).all(axis=2)):
        if np.array_equal(page[y : y + height, x : x + width], cell):
            return int(y), int(x)
    raise AssertionError("The sheet does not show it.")


@pytest.mark.parametrize(
    ("sheet", "cells"),
    [
        ("seed", [(0, {"seed": seed}) for seed in (0, 1, 23)]),
        ("Seeds = 5..7", [(0, {"seed": seed}) for seed in (5, 6, 7)]),
        ("time=0..0.5/3", [(0, {}), (0.25, {}), (0.5, {})]),
        ("count", [(0, {"params": {"count": count}}) for count in (1, 60)]),
        ("tint=red, rgb(0, 255, 0)", [(0, {"params": {"tint": each}}) for each in ("red", "lime")]),
    ],
)
def test_a_sheet_shows_each_cell_in_order_over_its_own_label(tmp_path, sheet, cells):
    page = decode(v.render(specks, tmp_path / "sheet.png", sheet=sheet))[0]
    places = [place_of(painted(specks, t, **settings), page) for t, settings in cells]
    assert places == sorted(set(places))
    labels = [page[y + 32 : y + 62, x : x + 48] for y, x in places]
    assert all(label[..., 0].max() > 150 for label in labels)
    assert len({label.tobytes() for label in labels}) == len(cells)


def test_naming_a_seed_picks_it_from_a_sheet(tmp_path):
    sheet = v.render(specks(count=9), tmp_path / "sheet.png", sheet="seed", at=0.5)
    assert np.array_equal(decode(v.render(specks, tmp_path / "b.png", like=sheet)), decode(sheet))
    assert v.render(specks, tmp_path / "c.png", like=sheet, sheet="Times").size == sheet.size
    picked = v.render(specks, tmp_path / "a.png", like=sheet, seed=7)
    assert np.array_equal(decode(picked)[0], painted(specks(count=9), 0.5, seed=7))
