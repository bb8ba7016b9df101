import os

import pytest

from vivant.paint.kernels import threads


@pytest.mark.parametrize(
    ("text", "cores"),
    [("150000 100000\n", 2), ("5000 100000\n", 1), ("max 100000\n", 8), ("99 1\n", 8), (None, 8)],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, text, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    monkeypatch.setattr(threads, "_CPU_MAX", tmp_path / "cpu.max")
    if text:
        (tmp_path / "cpu.max").write_text(text)
    assert threads.usable_cores() == cores
