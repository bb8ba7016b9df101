import itertools
import json
import math
import zipfile
from pathlib import Path

import numpy as np
import pytest
from fonts import colored_font
from lottie_players import PLAYERS, assert_valid, running_players
from motions import FPS, FRAMES, SIZE, SMOOTH, STEPPED, TILE, jumble, mesh, spot, star
from PIL import Image
from pixels import over, psnr

import vivant as v
from vivant.export.lottie import lottie
from vivant.export.recipes.recipe import read_recipe

LOGO = Path(__file__).parents[2] / "examples" / "logo" / "logo.py"
# What each of these is refused for.
REFUSED = {
    "blur": "a blur",
    "shadow": "soft shadow",
    "glow": "glow",
    "fading glow": "glow",
    "tint": "a tint",
    "tint of a glow": "a tint",
    "sprites": "tints",
    "fading on glass": "a blend",
}
BEAT = [
    v.Path.polygon(star(4, 22 + 12 * math.sin(math.tau * n / 24)) - (80, 50)) for n in range(24)
]
NIGHT = v.rect(0, 0, *SIZE, fill="#012")
UNIT_RAMP = v.linear_gradient((0.2, 0), (1.3, 0), ["red", "blue"])
OWN = {
    "cycle": lambda t: v.crowd(BEAT, (60 + 40 * t, 50), t, 0.8, round(60 * t) % 24, "teal"),
    "cycle backwards": lambda t: v.crowd(BEAT, (80, 50), pose=round(-60 * t) % 24, width=2),
    "cycle that changes colour": lambda t: v.crowd(
        BEAT, (80, 50), pose=round(60 * t) % 24, color=v.mix("red", "#00f8", t)
    ),
    "orbit": lambda t: v.circles((80 + 35 * math.cos(5 * t), 50 + 35 * math.sin(5 * t)), 9),
    "moving shadow": lambda t: v.circle((30 + 90 * t, 50), 15, fill="gold").shadow((4, 6), 3),
    "turning blur": lambda t: (
        v.rect(-30, -9, 60, 18).rotate(v.Turn.degrees(90 * t)).move(80, 50).blur(3)
    ),
    "sharp shadow": lambda t: spot(t).shadow((5, 5 + 9 * t), 0, v.mix("blue", "green", t)),
    "tinted shapes": lambda t: v.group(spot(t), v.circles((20, 20), 9, "white")).tint(
        v.hsl(99 * t)
    ),
    "glow at night": lambda t: [NIGHT, v.circle((30 + 90 * t, 50), 9, fill="gold").glow(5)],
    "still light": lambda t: [v.rect(0, 0, *SIZE, fill="grey"), spot(0).blend("add"), spot(t)],
    "strokes in large units": lambda t: v.group(
        v.circle((0.3 + 0.2 * t, 0.3), 0.2, stroke=UNIT_RAMP, width=0.05 + 0.04 * t),
        v.rect(0.9, 0.1, 0.5, 0.3 + 0.1 * t, fill=UNIT_RAMP, stroke="teal", width=0.025),
        v.line((0.1, 0.9), (0.7, 0.7 + 0.2 * t * t), stroke="red", width=0.06, dash=(0.1, 0.12)),
        v.lines([(0.8, 0.9)], [(1, 0.6 + 0.1 * t)], "gold", 0.03),
        v.crowd(v.Path.circle((0, 0), 1), (1.3, 0.75), scale=0.15, width=0.12),
    ).scale(100),
    "tiny gradient": lambda t: v.rect(
        0, 0, 0.04, 0.025, fill=v.radial_gradient((0.02, 0.01 + 0.005 * t), 0.009, ["red", "blue"])
    ).scale(4000),
    "tinted sprites": lambda t: v.crowd(
        TILE, [(30 + 60 * t, 50), (130, 40)], color=["red", "#ff08"]
    ),
    "blinking blend": lambda t: [
        v.rect(0, 0, 90, 100, fill="teal"),
        [spot(t).blend("multiply"), v.rect(0, 45, 160, 9)] if int(t * 10 + 1e-6) % 2 else None,
    ],
}


@pytest.fixture(scope="module")
def players(chromium):
    with running_players(chromium, (480, 270)) as players:
        yield players


def film(draw):
    return lottie((v.group(draw(n / FPS)) for n in range(FRAMES)), SIZE, FPS)


def assert_plays(players, draw, frames, least=32):
    assert_valid(text := film(draw))
    for player in PLAYERS:
        # ThorVG samples images up to a pixel aside, which is much in so small a picture.
        floor = least - 6 * (player == "ThorVG" and "base64" in text)
        for frame, shot in zip(frames, players.frames(player, text, frames, SIZE), strict=True):
            assert psnr(shot, v.rasterize(draw(frame / FPS), SIZE)) > floor, f"{player}, {frame}"
    return text


@pytest.mark.parametrize("name", [it for it in SMOOTH | OWN if it not in REFUSED])
def test_it_tweens(players, name):
    assert_plays(players, (SMOOTH | OWN)[name], [0, 4.3, 18])


def test_colour_glyphs_keep_their_own_colours(players, tmp_path):
    font = colored_font(tmp_path / "colored.ttf")

    def word(t):
        return v.text("abc", (10 + 30 * t, 70), 40, v.mix("red", "gold", t), font=font)

    assert v.rasterize(word(0), SIZE)[60, 60].tolist() == [0, 255, 0, 255]
    assert_plays(players, word, [0, 4.3, 18])


@pytest.mark.parametrize("name", STEPPED)
def test_it_steps_where_it_cannot_tween(players, name):
    assert_plays(players, STEPPED[name], [7, 9.5, 10])


@pytest.mark.parametrize("seed", range(3))
def test_every_frame_is_right_however_things_come_and_go(players, seed):
    assert_plays(players, jumble(seed, REFUSED), [3, 8, 13, 19], least=30)


def glowing_twice(x, color="#c84"):
    return v.circle((x, 50), 20, fill=color).glow(3).glow(5)


@pytest.mark.parametrize(
    "picture", [[NIGHT, glowing_twice(80)], glowing_twice(80, "#001")], ids=["night", "clear"]
)
def test_a_glow_of_a_glow_is_as_strong_as_it_is_painted(players, picture):
    (shot,) = players.frames("lottie-web", film(lambda _: picture), [4], SIZE)
    painted = v.rasterize(picture, SIZE)
    rim = np.s_[50, 102:]
    assert np.abs(over(shot, 255) - over(painted, 255))[rim].max() < 6


def test_an_image_s_edges_do_not_count_against_a_glow():
    bar = v.field(lambda x, y: (1, 1, 1), (0, 0), (0.031, 0.02)).scale(1700).move(7.3, 9.4)
    assert '"bm"' in film(lambda t: [OWN["glow at night"](t), bar])


def test_the_schema_sees_a_fault_deep_in_a_file():
    assert_valid(text := film(spot))
    for right, wrong in ('"ty":"el"', '"ty":"sh"'), ('"t":0', '"t":"0"'):
        with pytest.raises(ValueError, match="schema"):
            assert_valid(text.replace(right, wrong))


def test_a_small_showing_of_a_fine_outline_keeps_few_corners(players):
    ring = v.Path.polygon(
        [(math.cos(n / 500 * math.tau), math.sin(n / 500 * math.tau)) for n in range(500)]
    )
    text = assert_plays(players, lambda t: v.crowd(ring, (30 + 90 * t, 50), scale=20), [4.3])
    assert len(text) < 4000


def test_a_cycle_of_poses_is_written_once():
    def size(members):
        def draw(t):
            poses = (round(60 * t) + np.arange(members)) % 24
            return v.crowd(BEAT, [(n, 50) for n in range(members)], pose=poses)

        return film(draw).count('"ty":"sh"')

    assert size(1) == size(30) == 1


def test_a_player_that_stops_holds_the_end(players):
    text = film(lambda t: spot(min(2 * t, 1)) if t > 0.2 else None)
    for player in PLAYERS:
        (shot,) = players.frames(player, text, [FRAMES], SIZE)
        assert psnr(shot, v.rasterize(spot(1), SIZE)) > 34


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        *((SMOOTH[name], cause) for name, cause in REFUSED.items()),
        (lambda t: mesh(9 * t), "a mesh"),
        (lambda t: v.field(lambda x, y: (x / 99, t, 0), size=SIZE), "a field"),
        (lambda t: [v.rect(0, 0, *SIZE, fill="grey"), spot(t).blend("add")], '"add"'),
        (lambda t: [NIGHT, glowing_twice(50 + 60 * t)], "a glow"),
    ],
)
def test_what_it_cannot_hold_is_refused_by_name_as_soon_as_it_moves(draw, cause):
    counter = itertools.count()
    with pytest.raises(v.VivantError, match=f"^Lottie cannot hold .*{cause}.*WebP"):
        lottie((v.group(draw(n / 9)) for n in counter), SIZE, FPS)
    assert next(counter) < 9


def test_a_video_is_embedded_if_still_and_refused_if_it_plays(players, tmp_path):
    first, *others = (Image.new("RGB", (40, 40), (60 * n, 0, 99)) for n in range(4))
    first.save(tmp_path / "clip.gif", save_all=True, append_images=others, duration=1000 / FPS)
    clip = v.video(tmp_path / "clip.gif")
    assert_plays(players, lambda t: clip.at(0.06).move(50 * t, 0), [8])
    with pytest.raises(v.VivantError, match="a video that plays"):
        film(clip.at)


@pytest.mark.parametrize("scene", ["aquarium", LOGO], ids=["aquarium", "logo"])
def test_scenes_play_from_their_files(players, tmp_path, scene):
    options = {"size": (480, 270), "params": {"count": 30} if scene == "aquarium" else {}}
    start, frames = 0.0 if scene == "aquarium" else 1.2, [0, 7.5, 20.3]
    for name in "a.lottie", "a.json":
        v.render(scene, tmp_path / name, start=start, duration=0.8, progress=False, **options)
    text, run = (tmp_path / "a.json").read_text("utf-8"), v.Run(v.load(scene), **options)
    with zipfile.ZipFile(tmp_path / "a.lottie") as archive:
        (listed,) = json.loads(archive.read("manifest.json"))["animations"]
        assert archive.read(f"a/{listed['id']}.json").decode() == text
    assert_valid(text)
    expected = [v.rasterize(run.picture(start + frame / 30), run.size) for frame in frames]
    files = dict.fromkeys(PLAYERS, text) | {"dotLottie": (tmp_path / "a.lottie").read_bytes()}
    for player, file in files.items():
        for shot, painted in zip(
            players.frames(player, file, frames, run.size), expected, strict=True
        ):
            assert psnr(shot, painted) > 32, player


@v.animation(size=(160, 90), background="white")
def drift(f):
    yield v.circle((20 + 90 * f.t, 45), 15, fill="teal")


@pytest.mark.parametrize("scene", ["aquarium", drift], ids=["closed", "cross-faded"])
def test_a_loop_is_that_of_the_frames_up_to_its_seam(players, tmp_path, scene):
    options = {"loop": True, "duration": 1, "size": (480, 270), "progress": False}
    options["params"] = {"count": 20} if scene == "aquarium" else {}
    v.render(scene, tmp_path / "a.json", fps=20, **options)
    v.render(scene, tmp_path / "%d.png", fps=20, **options)
    text, frames = (tmp_path / "a.json").read_text("utf-8"), [0, 13, 19.99]
    for player in PLAYERS:
        for frame, shot in zip(
            frames, players.frames(player, text, frames, (480, 270)), strict=True
        ):
            with Image.open(tmp_path / f"{round(frame) % 20}.png") as painted:
                assert psnr(shot, np.asarray(painted.convert("RGBA"))) > 32, f"{player}, {frame}"


@v.animation(size=(60, 40), loop=1)
def dot(f, label='a "b" 1.0,', r=5.0):
    yield v.circle((30 + 20 * v.wave(f.phase), 20), r)


@pytest.mark.parametrize("suffix", [".json", ".lottie"])
def test_the_recipe_goes_in_and_like_reads_it(tmp_path, suffix):
    first, second = tmp_path / f"a{suffix}", tmp_path / f"b{suffix}"
    v.render(dot, first, seed=4, fps=12, quality=60, params={"r": 9.0}, progress=False)
    assert read_recipe(first)["params"] == {"label": 'a "b" 1.0,', "r": 9.0}
    v.render(dot, second, like=first, progress=False)
    assert first.read_bytes() == second.read_bytes()


def test_like_says_when_a_lottie_is_not_ours_or_is_damaged(tmp_path):
    (theirs := tmp_path / "a.json").write_text(lottie([spot(0)], SIZE, FPS), "utf-8")
    with pytest.raises(v.VivantError, match="has no recipe"):
        v.render(dot, tmp_path / "b.png", like=theirs)
    v.render(dot, cut := tmp_path / "a.lottie", progress=False)
    cut.write_bytes(cut.read_bytes()[:-40])
    with pytest.raises(v.VivantError, match="damaged"):
        v.render(dot, tmp_path / "b.png", like=cut)


def test_a_still_is_one_frame(players, tmp_path):
    v.render(dot, tmp_path / "a.json", at=0.25, progress=False)
    assert_valid(text := (tmp_path / "a.json").read_text("utf-8"))
    assert json.loads(text)["op"] == 1 and '"a":1' not in text
    (shot,) = players.frames("lottie-web", text, [0], (60, 40))
    assert psnr(shot, v.rasterize(v.Run(dot).picture(0.25), (60, 40))) > 40


@pytest.mark.parametrize(
    "content",
    [
        '{"name": "my-app"}',
        '{"layers": []}',
        "[1]",
        "{broken",
        '{"format": "vivant-recipe"}',
        "\xff",
    ],
)
def test_json_that_is_not_a_lottie_is_never_replaced(tmp_path, content):
    (file := tmp_path / "package.JSON").write_text(content, "latin-1")
    with pytest.raises(v.VivantError, match="is not a Lottie"):
        v.render(dot, file, progress=False)
    assert file.read_text("latin-1") == content


def test_a_lottie_from_any_program_is_replaced(tmp_path):
    (file := tmp_path / "a.json").write_text('{"w":1,"h":1,"fr":9,"ip":0,"op":1,"layers":[]}')
    v.render(dot, file, progress=False)
    assert read_recipe(file)["scene"] == "dot"
