import vivant as v
from vivant.hosts.reloading import still_chosen


class Pond(v.Simulation):
    count: int = v.param(5, 1, 10)
    depth: int = v.param(5, 1, 10)
    width: int = v.param(5, 1, 10)

    def start(self, box, rng):
        return 0

    def step(self, state, tick):
        return state

    def view(self, state, frame):
        yield v.circle((0, 0), 1)


def test_only_changed_values_that_still_fit_are_carried():
    before = dict.fromkeys(["count", "depth", "width", "gone"], 3)
    values = {"count": 7, "depth": 3, "width": 50, "gone": 4}
    assert still_chosen(values, before, v.load(Pond)) == {"count": 7}
