import array
import pickle
import threading

import numpy as np
import pytest

from vivant.errors import VivantError
from vivant.scene.snapshot import Snapshot


def copies(value):
    snapshot = Snapshot.of(value)
    return snapshot.restore(), pickle.loads(pickle.dumps(snapshot)).restore()


def test_views_follow_each_other_even_without_their_base():
    base = np.arange(24.0).reshape(4, 6)
    state = {"column": base[:, 1], "back": base[::-1].T, "bits": base[2].view(np.uint8)}
    for copy in copies(state):
        copy["column"][2] = 0
        assert copy["back"][1, 1] == 0
        assert not copy["bits"][8:16].any()
        assert copy["back"].strides == state["back"].strides
    assert base[2, 1] == 13


@pytest.mark.parametrize("buffer", [bytearray(32), array.array("d", [0] * 4)])
def test_an_array_stays_on_its_buffer(buffer):
    for kept, numbers in copies((buffer, np.frombuffer(buffer)[1:])):
        numbers[0] = 1.5
        assert np.frombuffer(kept).tolist() == [0, 1.5, 0, 0]


def test_fields_subclasses_and_objects_keep_their_aliases():
    table = np.zeros(3, [("x", "f4"), ("n", "i8")]).view(np.recarray)
    names = np.array([["a", "b"], ["c", "d"]], object)
    masked = np.ma.masked_equal(np.arange(3), 1)
    for copy in copies([table, table.n, names, names[::-1, 1], masked, masked.data]):
        copy[1][2], copy[3][0], copy[5][0] = 7, "z", 9
        assert copy[0].n.tolist() == [0, 0, 7]
        assert copy[2].tolist() == [["a", "b"], ["c", "z"]]
        assert copy[4].tolist() == [9, None, 2]


def test_a_closure_holds_the_copy_and_not_the_original():
    at = np.zeros(2)
    copy, read = Snapshot.of((at, lambda scale=2: scale * at[0])).restore()
    at[0], copy[0] = 1, 4
    assert read() == 8


def test_a_small_slice_does_not_bring_all_of_a_large_table():
    table = np.ones((1000, 1000))
    assert Snapshot.of(table[:, 0]).nbytes < 10_000
    assert Snapshot.of(np.broadcast_to(table[0], (1000, 1000))).nbytes < 10_000


def test_the_digest_tells_values_and_ignores_what_lies_between_them():
    def digest(between, last):
        return Snapshot.of([np.array([1.0, between, last])[::2], len]).digest()

    assert digest(2, 3) == digest(5, 3) != digest(2, 4)


def test_what_cannot_be_copied_is_named():
    with pytest.raises(VivantError, match=r"state must pickle.*lock"):
        Snapshot.of({"guard": threading.Lock()})
