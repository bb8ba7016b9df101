"""The studio's server and its commands, with no browser."""

import asyncio
import http.client
import json
import shlex
import signal
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import aiohttp
import psutil
import pytest
import typer.main
from hosting import studio, vivant
from hypothesis import given
from hypothesis import strategies as st
from waiting import PATIENCE, until

import vivant as v
from vivant.cli import options
from vivant.cli.main import build
from vivant.hosts.panel.controller import Controller
from vivant.hosts.studio import exporting
from vivant.hosts.studio.commands import arguments_of, call, command
from vivant.hosts.studio.exporting import Export, free_name
from vivant.hosts.studio.form import Form, chosen
from vivant.live.local import LocalSession
from vivant.loading import open_run
from vivant.scene.settings import Settings

SCENE = """
import pathlib, time
import vivant as v

@v.animation(size=(64, 64))
def dot(f, stuck=False):
    while stuck:
        pathlib.Path("stuck").touch()
        time.sleep(0.01)
    yield v.circle((32, 32), 9)
"""
PLAY = typer.main.get_command(build("play")).commands["play"]
FORM = {"kind": "settings", "name": "a", "format": ".gif", "width": "64", "height": "64"}
FORM |= {"duration": "3600", "fps": "25", "loop": False, "blur": "1", "sheet": "seed"}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    (folder / "dot.py").write_text(SCENE)
    with studio(folder, "dot.py") as process:
        yield process


def get(url, path, **headers):
    address = urlsplit(url)
    connection = http.client.HTTPConnection(address.netloc, timeout=PATIENCE)
    connection.request("GET", path.replace("/TOKEN/", address.path), headers=headers)
    response = connection.getresponse()
    connection.close()
    return response.status


def talk(url, *messages, until=lambda reply: True):
    """Sends the messages, and gathers replies until they satisfy `until`."""

    async def converse():
        replies = []
        async with aiohttp.ClientSession() as session, session.ws_connect(url + "socket") as page:
            for message in messages:
                await page.send_json(message)
            while not replies or not until(replies):
                reply = (await page.receive(PATIENCE)).data
                replies.append(json.loads(reply) if isinstance(reply, str) else status_of(reply))
        return replies

    # Playwright may have a loop running on this thread.
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, converse()).result()


def status_of(frame):
    return {"type": "frame", **json.loads(frame[16 : 16 + struct.unpack_from("<2I", frame)[1]])}


def has_frames(count):
    return lambda replies: sum(each["type"] == "frame" for each in replies) == count


def frame(now, *events, size=(64, 64)):
    return {"type": "frame", "now": now, "size": size, "events": events}


def test_it_listens_on_loopback_alone(served):
    sockets = psutil.Process(served.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/TOKEN/", {}, 200),
        ("/TOKEN/", {"Host": "localhost:9"}, 200),
        ("/", {}, 403),
        ("/wrong/", {}, 403),
        ("/%C3%A9/socket", {}, 403),
        ("/TOKEN/", {"Host": "rebound.example"}, 403),
        ("/TOKEN/", {"Host": "localhost.example"}, 403),
        ("/TOKEN/socket", {"Origin": "https://other.example"}, 403),
        ("/TOKEN/socket", {"Origin": "null"}, 403),
        ("/TOKEN/dot.py", {}, 404),
        ("/TOKEN/..%2Fdot.py", {}, 404),
    ],
)
def test_it_serves_its_own_page_to_its_own_user(served, path, headers, status):
    assert get(served.url, path, **headers) == status


def test_a_stall_takes_a_bounded_number_of_steps(served):
    replies = talk(served.url, frame(0), frame(0.016), frame(600), until=has_frames(3))
    times = [reply["t"] for reply in replies if reply["type"] == "frame"]
    assert times[:2] == pytest.approx([0, 0.016])
    assert 0.016 < times[2] <= 0.117


def test_a_take_sets_the_timeline_and_goes_into_the_command(tmp_path):
    (tmp_path / "dot.py").write_text(SCENE)
    session = LocalSession(tmp_path / "dot.py", Settings(seed=9))
    for _ in range(90):
        session.step_once()
    session.frame(0)
    session.save_take(tmp_path / "a take.jsonl")
    with studio(tmp_path, "dot.py", "--input", "a take.jsonl") as process:
        messages = {"type": "hello"}, {"type": "form", "fields": FORM}
        replies = talk(process.url, *messages, until=lambda got: got[-1]["type"] == "commands")
    latest = {each["type"]: each for each in replies}
    assert (latest["scene"]["length"], latest["state"]["seed"]) == (1.5, 9)
    assert replies[-1]["lines"]["play"] == "vivant play dot.py --input 'a take.jsonl'"


def test_a_malformed_message_stops_nothing(served):
    junk = [], {}, {"type": "fly"}, {"type": "form"}, {"type": "frame"}, {"type": "image"}
    replies = talk(served.url, *junk, frame(0), until=lambda got: got[-1]["type"] == "frame")
    assert sum(reply["type"] == "mistake" for reply in replies) == len(junk)


def test_ctrl_c_ends_a_stuck_scene_and_an_export_and_leaves_nothing(tmp_path):
    (tmp_path / "dot.py").write_text(SCENE)
    with studio(tmp_path, "dot.py") as process:
        order = {"type": "export", "replace": False, "fields": FORM}
        talk(process.url, {"type": "hello"}, order, until=lambda got: got[-1].get("done"))
        talk(
            process.url,
            frame(0, {"type": "set", "name": "stuck", "value": True}, {"type": "seek", "t": 1}),
        )
        until((tmp_path / "stuck").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0
        assert process.stderr.read() == "Ctrl-C stops it.\n"
    assert sorted(each.name for each in tmp_path.iterdir()) == ["dot.py", "stuck"]


def test_bad_arguments_end_with_one_line(tmp_path):
    (tmp_path / "dot.py").write_text(SCENE)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for flags, cause in [
            (["--port", str(port)], f"Cannot listen on port {port}"),
            (["--set", "stuk=1"], "Did you mean 'stuck'?"),
        ]:
            with vivant(tmp_path, "studio", "dot.py", "--no-browser", *flags) as process:
                (line,) = process.stderr.read().splitlines()
            assert process.returncode and cause in line


@v.animation(size=(40, 20))
def sign(f, label="", amount=0.5, lit=True, pick=v.param(1, choices=[1, 2.5, None])):
    yield v.text(label, (0, 10))


def changes(scene, settings):
    return arguments_of(chosen(LocalSession(scene, settings)))


@given(
    st.fixed_dictionaries(
        {
            "label": st.text(),
            "amount": st.floats(allow_nan=False, allow_infinity=False),
            "lit": st.booleans(),
            "pick": st.sampled_from([1, 2.5, None]),
        }
    ),
    st.integers(0, 2**70),
    st.sampled_from([None, "wander", (-1.5, 1e-7)]),
)
def test_the_command_parses_back_to_the_same_settings(params, seed, pointer):
    settings = Settings(size=(80, 30), seed=seed, params=params, pointer=pointer)
    _, verb, *words = shlex.split(command("play", "sign.py", changes(sign, settings)))
    given = PLAY.make_context(verb, words).params
    shared = options.shared(
        *(given[k] for k in ("size", "seed", "assignments", "pointer", "input"))
    )
    run = open_run(sign, Settings.of(shared))
    assert (run.size, run.seed, run.scene.values, run.script) == ((80, 30), seed, params, pointer)


def test_only_what_differs_is_spelled_out():
    assert changes(sign, Settings(size=(40, 20), seed=0, params={"lit": "yes"})) == {}
    tuned = changes(sign(lit=False), Settings(params={"lit": True}))
    assert call("play", "sign", tuned) == "v.play(sign, params={'lit': True})"


@pytest.mark.parametrize(
    "mistake",
    [
        {"name": " "},
        {"name": "a/b"},
        {"name": "..\\b"},
        {"name": "%05d"},
        {"format": ".exe"},
        {"width": ""},
        {"width": "1e6"},
        {"blur": "2.5"},
        {"duration": 0},
        {"fps": None},
    ],
    ids=str,
)
def test_a_form_with_a_mistake_is_refused(mistake):
    with pytest.raises(v.VivantError):
        Form.read(FORM | mistake)


def test_a_file_that_appears_during_an_export_is_left_alone(tmp_path):
    output = tmp_path / "a.gif"

    @v.animation(size=(8, 8))
    def rival(f):
        if f.t > 0.5:
            output.write_text("theirs")
        yield v.circle((4, 4), 2)

    export = Export(rival, tmp_path, Form.read(FORM), Settings(duration=1))
    export.wait()
    assert "left alone" in export.state["message"]
    assert output.read_text() == "theirs"


@pytest.mark.parametrize(("name", "free"), [("a", "a-3"), ("a-2", "a-3"), ("a-2026", "a-2026-2")])
def test_a_free_name_counts_on_only_from_a_count(tmp_path, name, free):
    for each in "a", "a-2", "a-2026":
        (tmp_path / f"{each}.gif").touch()
    assert free_name(Form.read(FORM | {"name": name}), tmp_path) == free


def test_a_scene_that_adapts_gets_the_exports_box_on_any_canvas():
    boxes = []

    @v.animation(size=(160, 90), fit="adapt")
    def adapting(f):
        boxes.append(f.box)
        yield v.circle((0, 0), 1)

    Controller(adapting, Settings(size=(300, 400))).hear(
        0, lambda _: None, frame(0, size=(101, 134))
    )
    assert boxes == [v.Run(adapting, size=(300, 400)).opening_box]


def test_an_export_that_is_stuck_can_be_cancelled(tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "_GRACE", 0)
    reached = []

    @v.animation(size=(8, 8))
    def endless(f):
        while f.t > 0.1:
            reached[:] = [f.t]
        yield v.circle((4, 4), 2)

    export = Export(endless, tmp_path, Form.read(FORM), Settings(duration=1))
    until(lambda: reached)
    export.cancel()
    export.wait()
    assert (export.state["phase"], list(tmp_path.iterdir())) == ("cancelled", [])
