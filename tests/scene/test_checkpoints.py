from vivant.scene.checkpoints import Checkpoints


def filled(steps, size, most_bytes=100_000):
    checkpoints = Checkpoints(5, most_bytes)
    for step in range(steps + 1):
        checkpoints.offer(step, [step, bytearray(100 * size)])
    return checkpoints


def steps_in(checkpoints):
    return [step for step in range(2000) if (checkpoints.latest(step - 1, step) or [-1])[0] == step]


def test_too_many_are_thinned_evenly():
    assert steps_in(filled(320, size=1)) == list(range(10, 321, 10))
    assert steps_in(filled(1000, size=1)) == list(range(40, 1001, 40))


def test_too_large_ones_are_thinned_or_not_kept_at_all():
    assert steps_in(filled(100, size=300)) == [40, 80]
    assert len(filled(100, size=1001)) == 0


def test_what_is_handed_out_is_a_copy_and_later_ones_can_be_forgotten():
    checkpoints = filled(50, size=1)
    checkpoints.latest(0, 25).clear()
    checkpoints.forget_from(30)
    assert steps_in(checkpoints) == [10, 20]
