"""A recipe names no folder, and leads back to the very same files or to a refusal."""

import json

import numpy as np
import pytest
from outputs import decode
from PIL import Image

import vivant as v
from vivant.export.recipes.recipe import open_recipe, read_recipe, save_recipe
from vivant.privacy import without_folders
from vivant.scene.settings import Settings

TABLES = ["/home/ada/a.csv", "/home/bea/a.csv"]


@v.animation(size=(8, 8))
def card(
    f,
    photo=v.param(None, kind="image"),
    title=v.param("Hi"),
    table=v.param(TABLES[0], choices=TABLES),
):
    yield v.image(photo) if photo else v.rect(0, 0, len(title) % 8, 4 + 4 * TABLES.index(table))


@pytest.fixture
def photos(tmp_path):
    for folder, color in [("jan", "red"), ("feb", "lime"), (".", "blue")]:
        (tmp_path / folder).mkdir(exist_ok=True)
        Image.new("RGB", (8, 8), color).save(tmp_path / folder / "photo.png")
    return tmp_path


def test_a_photo_is_known_by_its_digest(photos):
    made = v.render(card, photos / "a.png", params={"photo": photos / "jan" / "photo.png"})
    assert decode(v.render(card, photos / "b.png", like=made))[0][4, 4].tolist() == [255, 0, 0, 255]
    (photos / "jan" / "photo.png").unlink()
    with pytest.raises(v.VivantError, match=r"photo\.png is another file.*--set photo="):
        v.render(card, photos / "b.png", like=made)


def test_so_are_the_photos_of_a_contact_sheet(photos):
    sheet = f"photo={photos}/jan/photo.png,{photos}/feb/photo.png"
    made = v.render(card, photos / "a.png", sheet=sheet)
    assert photos.name.encode() not in made.path.read_bytes()
    assert np.array_equal(decode(v.render(card, photos / "b.png", like=made)), decode(made))


def test_version_1_finds_a_photo_by_name_unless_that_is_ambiguous(photos, monkeypatch):
    recipe = {"format": "vivant-recipe", "version": 1, "params": {"photo": "photo.png"}}
    (photos / "r.json").write_text(json.dumps(recipe))
    assert decode(v.render(card, photos / "a.png", like=photos / "r.json"))[0][4, 4, 2] == 255
    monkeypatch.chdir(photos / "jan")
    with pytest.raises(v.VivantError, match="several files have that name"):
        v.render(card, photos / "a.png", like=photos / "r.json")


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf", "a.gif", "a.webp", "a.mp4"])
def test_no_output_holds_a_folder(tmp_path, name):
    params = {"title": "/home/NAME/clients/x.csv", "table": TABLES[1]}
    length = {"duration": 0.1} if name == "a.mp4" else {"at": 0}
    made = v.render(card, tmp_path / name, params=params, **length)
    assert not [w for w in (b"NAME", b"clients", b"/home", b"bea/") if w in made.path.read_bytes()]
    with pytest.raises(v.VivantError, match=r"title='…/x\.csv'.*--set title="):
        v.render(card, tmp_path / "b.png", like=made)
    again = v.render(card, tmp_path / "b.png", like=made, params={"title": "Hello"})
    assert decode(again)[0][..., 3].sum() == 255 * 5 * 8


def test_text_that_names_a_file_leads_back_to_it(tmp_path):
    (tmp_path / "x.csv").write_text("1")
    made = v.render(card, tmp_path / "a.png", params={"title": str(tmp_path / "x.csv")})
    assert read_recipe(made.path)["params"]["title"]["file"] == "x.csv"
    assert open_recipe(made.path, card, print).params["title"] == str(tmp_path / "x.csv")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("/Users/Ada Byron/My clients/x.csv", "…/x.csv"),
        (r"C:\Users\ada\x.csv", "…/x.csv"),
        (r"\\server\ada\x.csv", "…/x.csv"),
        ("~/clients/x.csv", "…/x.csv"),
        ("file:///home/ada/x.csv", "…/x.csv"),
        ("From /home/ada/x.csv today", "From …/x.csv today"),
        ("/home/ada", "…/"),
        ("clients/x.csv", "…/x.csv"),
        *((same, same) for same in ["and/or", "1/2/2027", "https://a.org/home/x", "/r/art/new"]),
        *((same, same) for same in ["a / b / c", "AC/DC: live/dead", "/", "./"]),
    ],
)
def test_folders_are_told_from_other_slashes(tmp_path, text, shown):
    (tmp_path / "clients").mkdir()
    assert without_folders(text, tmp_path) == shown


def test_a_saved_recipe_opens_after_its_scene_lost_a_parameter(tmp_path):
    save_recipe(card, Settings(seed=3, params={"title": "Yo"}), tmp_path / "p.json")
    assert open_recipe(tmp_path / "p.json", card, print) == Settings(seed=3, params={"title": "Yo"})
    said, plain = [], v.animation(lambda f: v.group())
    assert open_recipe(tmp_path / "p.json", plain, said.append) == Settings(seed=3)
    assert "'title'" in said[0]


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ('"seed": 1,\n}', "r.json, line 3: JSON takes no comma after the last item"),
        ('"size": [8, 8, ]\n}', "r.json, line 3: JSON takes no comma"),
        ("'seed': 1}", "r.json, line 3, column 1: Expecting property name"),
        ('"params": {\n"title": null}}', "r.json, line 4: title must be text, not None"),
    ],
)
def test_a_typed_recipe_with_a_mistake_gets_its_line(tmp_path, ending, message):
    (tmp_path / "r.json").write_text(f'{{"format": "vivant-recipe",\n"version": 1,\n{ending}')
    with pytest.raises(v.VivantError, match=message):
        v.render(card, tmp_path / "a.png", like=tmp_path / "r.json")
