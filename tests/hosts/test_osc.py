import select
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import build_msg

import vivant as v
from vivant.hosts.osc.listener import OscInput
from vivant.hosts.osc.visitors import MOST_VISITORS
from vivant.live.session import Session


@v.animation(size=(200, 100))
def stage(f, count=v.param(5, 1, 9), ink=v.param("#000"), photo=v.param(None, kind="image")):
    return [v.circle(each.at, 1) for each in f.pointers]


class Rig:
    def __init__(self):
        self.session, self.said, self.now = Session(stage), [], 0.0
        self.osc = OscInput(0, self.session, self.said.append)

    def send(self, packet):
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
            sender.sendto(getattr(packet, "dgram", packet), self.osc.address)
        assert select.select([self.osc._socket], [], [], 5)[0]
        while select.select([self.osc._socket], [], [], 0)[0]:
            self.osc.poll(self.now)
        self.wait(0.5)

    def wait(self, seconds):
        self.now += seconds
        self.osc.poll(self.now)
        for _ in range(30):
            self.session.step_once()
        self.session.frame(self.now)

    @property
    def visitors(self):
        return [
            (dot.outline.x, dot.outline.y) for dot in self.session.run.view(self.session.t).children
        ]


@pytest.fixture
def rig():
    made = Rig()
    yield made
    made.osc.close()


def tuio(frame, alive, moved=(), source="table"):
    bundle = OscBundleBuilder(IMMEDIATELY)
    sets = [["set", session, x, y, 0.0, 0.0, 0.0] for session, x, y in moved]
    for command in [["source", source], ["alive", *alive], *sets, ["fseq", frame]]:
        bundle.add_content(build_msg("/tuio/2Dcur", command))
    return bundle.build()


def test_it_listens_on_loopback(rig):
    assert rig.osc.address[0] == "127.0.0.1"
    with pytest.raises(v.VivantError, match="Cannot listen"):
        OscInput(rig.osc.address[1], rig.session, print)


def test_messages_set_parameters_but_open_no_file(rig):
    rig.send(build_msg("/param/count", 99.4))
    rig.send(build_msg("/param/ink", [1.0, 0.0, 0.0]))
    rig.send(build_msg("/param/photo", __file__))
    rig.send(build_msg("/param/PHOTO", __file__))
    assert rig.session.run.world.values == {"count": 9, "ink": "#ff0000", "photo": None}
    assert "no message may open a file" in rig.said[0]


def test_pointers_come_go_and_time_out(rig):
    rig.send(build_msg("/pointer/a", [0.25, 0.5]))
    rig.send(build_msg("/pointer/b", [1, 1, 1]))
    assert rig.visitors == [(50, 50), (200, 100)]
    rig.send(build_msg("/pointer/a/gone", []))
    assert rig.visitors == [(200, 100)]
    rig.wait(3)
    assert rig.visitors == []


def test_tuio_cursors_become_pointers(rig):
    rig.send(tuio(10, [1, 2], [(1, 0.5, 0.5), (2, 0.25, 0.25)]))
    rig.send(tuio(9, [1], [(1, 0.0, 0.0)]))
    rig.send(tuio(1, [1], [(1, 1.0, 1.0)], source="wall"))
    assert rig.visitors == [(100, 50), (50, 25), (200, 100)]
    for _ in range(8):
        rig.send(tuio(-1, [2]))
    assert rig.visitors == [(50, 25)]


def test_a_flood_is_bounded(rig):
    for n in range(2000):
        rig.osc.receive(build_msg(f"/pointer/{n}", [0.5, 0.5]).dgram, "flood", 0)
        rig.osc.receive(build_msg(f"/junk/{n}", 1).dgram, "flood", 0)
    rig.wait(0)
    assert len(rig.visitors) == MOST_VISITORS
    assert len(rig.said) == 20


@pytest.mark.parametrize(
    "packet",
    [
        b"",
        b"\xff" * 9,
        b"#bundle\0" + bytes(8) + b"\xff\xff\xff\xfc",
        b"/param/count\0\0\0\0,i\0\0",
        b"/\xff\0\0",
        build_msg("/pointer", [float("nan"), 0.5]),
        build_msg("/param/count", float("inf")),
        build_msg("/param/ink", 3),
        build_msg("/param/ink", ["a", b"b", None]),
        tuio(1, [1], [(1, "x", 0.5)]),
    ],
)
def test_a_bad_packet_is_named_and_changes_nothing(rig, packet):
    rig.send(packet)
    assert (rig.visitors, rig.session.run.world.values) == ([], stage.values)
    assert len(rig.said) == 1


@given(st.integers(0, 200), st.binary(max_size=6), st.integers(0, 6))
def test_a_damaged_bundle_never_stops_the_show(start, patch, cut):
    rig, packet = Rig(), tuio(1, [1], [(1, 0.5, 0.5)]).dgram
    rig.osc.receive(packet[:start] + patch + packet[start + cut :], "fuzz", 0)
    rig.wait(0)
    rig.osc.close()
    assert len(rig.visitors) <= 1


def test_a_message_of_an_unknown_type_is_dropped_alone_and_r_is_a_colour(rig):
    messages = [
        b"/param/count\0\0\0\0,Z\0\0",
        b"/param/ink\0\0,r\0\0" + bytes([255, 128, 0, 64]),
        build_msg("/param/count", 7).dgram,
    ]
    rig.send(b"#bundle\0" + bytes(8) + b"".join(len(m).to_bytes(4, "big") + m for m in messages))
    assert rig.session.values == {"count": 7, "ink": "#ff800040", "photo": None}
    assert len(rig.said) == 1
