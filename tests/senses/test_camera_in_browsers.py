"""The camera on a page, where Chromium's fake one plays a walker on a known track."""

import shutil

import numpy as np
import pytest
from browsing import canvas_pixels, paused_after, serving
from clips import line, walkers, write_clip
from publishing import contents, holders
from waiting import until

import vivant as v

SCENE = """
import vivant as v

@v.animation(size=(320, 180), background="black")
def watch(f):
    yield f.camera
    yield (v.circle(each.at, 4, fill="lime") for each in f.pointers if each.presence == 1)
"""
NOTE_TRACKS = """{
    window.tracks = [];
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (wanted) => {
        window.asked = true;
        const stream = await open(wanted);
        tracks.push(...stream.getTracks());
        return stream;
    };
}"""


def arrives_and_stands(t):
    return None if t < 1 else (min(0.25 * (t - 1), 0.25), 0.4)


def dot_in(pixels):
    """The middle of what is lime, or None."""
    ys, xs = np.nonzero((pixels[..., 1] > 240) & (pixels[..., 0] < 30))
    return (xs.mean() + 0.5, ys.mean() + 0.5) if len(xs) else None


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("camera")
    frames = walkers([arrives_and_stands], 6, rate=10)
    write_clip(folder / "room.y4m", frames, "wrapped_avframe", rate=10)
    (folder / "watch.py").write_text(SCENE)
    return folder


def test_a_pages_camera(chromium, folder):
    v.web(folder / "watch.py", folder / "site", runtime="light", size=(320, 180))
    fake = (
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={folder}/room.y4m",
    )
    launching = chromium.browser_type.launch(executable_path=shutil.which("chromium"), args=fake)
    with launching as browser, serving(folder / "site") as address:
        page, errors, requests = browser.new_page(), [], []
        page.set_default_timeout(180_000)
        page.on("console", lambda each: each.type == "error" and errors.append(each.text))
        page.on("request", lambda each: requests.append((each.method, each.url)))
        page.add_init_script(NOTE_TRACKS)
        page.goto(address)
        scene, canvas = page.wait_for_selector("[state=live]"), page.locator("canvas")
        page.wait_for_function("(it) => it.status.t > 0.2", arg=scene)
        assert not page.evaluate("window.asked")  # Reading f.camera opens nothing.

        scene.evaluate("(it) => it.setAttribute('camera', '')")
        until(lambda: page.evaluate("0") or errors)
        assert errors == ["<vivant-scene>: The camera was refused."]

        page.context.grant_permissions(["camera"])
        scene.evaluate("(it) => it.setAttribute('camera', '0')")

        def stands_mirrored():
            dot = dot_in(pixels := canvas_pixels(canvas))
            is_there = dot is not None and np.abs(np.subtract(dot, (240, 72))).max() < 3
            return is_there and pixels[64, 240, 0] < 70 < pixels[64, 80, 0]

        until(stands_mirrored)
        page.evaluate("tracks[0].dispatchEvent(new Event('ended'))")  # as when it is unplugged
        page.wait_for_function("tracks.length === 2")
        until(stands_mirrored)
        assert errors[1:] == ["<vivant-scene>: The camera has stopped."]

        scene.evaluate("(it) => it.removeAttribute('camera')")
        until(lambda: not canvas_pixels(canvas)[..., :3].any())
        assert page.evaluate("tracks.map((each) => each.readyState)") == ["ended", "ended"]
        assert all(method == "GET" and url.startswith(address) for method, url in requests)


def test_the_flag_sets_the_attribute_and_a_file_gives_only_its_visitors(chromium, tmp_path):
    (tmp_path / "watch.py").write_text(SCENE.replace("    yield f.camera\n", ""))
    site = v.web(tmp_path / "watch.py", tmp_path / "site", runtime="python", camera=1)
    assert 'camera="1"' in site.snippets["watch"]
    assert b'camera="1"' in contents(tmp_path / "site")["index.html"]

    track = line((0.1, 0.5), (0.9, 0.5), 0, 4)
    file = write_clip(tmp_path / "hallway.mp4", walkers([track], 4))
    site = v.web(tmp_path / "watch.py", tmp_path / "site", camera=file, size=(320, 180))
    assert site.runtimes == {"watch": "light"}
    assert site.bundled["watch"][1:] == ["hallway.mp4 (only where its visitors walk)"]
    assert not holders(tmp_path / "site", "hallway", ".h264")
    with serving(tmp_path / "site") as address, chromium.new_page() as page:
        page.goto(address)
        t, pixels = paused_after(page, 1)
        assert dot_in(pixels) == pytest.approx(track(t) * (320, 180), abs=3)
