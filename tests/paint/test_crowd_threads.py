"""The shared pool of threads."""

import threading

import pytest

from vivant.paint.kernels import threads


@pytest.fixture(autouse=True)
def restore_threads():
    yield
    threads.set_threads(None)


@pytest.mark.parametrize("count", [1, 2, 7])
def test_each_band_is_done_once(count):
    threads.set_threads(count)
    done = []
    threads.run_bands(lambda *band: done.append(band), 5, 30, 10)
    threads.run_bands(lambda *band: done.append(band), 9, 9)
    assert sorted(done) == [(5, 15), (15, 25), (25, 30)]


def test_threads_work_at_once_and_work_may_nest():
    threads.set_threads(3)
    all_three, done = threading.Barrier(3, timeout=60), []

    def work(start, stop):
        all_three.wait()
        threads.run_bands(lambda row, _: done.append(row), start, stop, 1)

    threads.run_bands(work, 0, 30, 10)
    assert sorted(done) == list(range(30))


def test_an_error_on_another_thread_reaches_the_caller():
    threads.set_threads(2)
    both, caller = threading.Barrier(2, timeout=60), threading.current_thread()

    def work(start, stop):
        both.wait()
        if threading.current_thread() is not caller:
            raise KeyError(start)

    with pytest.raises(KeyError):
        threads.run_bands(work, 0, 2, 1)
