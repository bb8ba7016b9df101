"""Waiting for something real to happen, on a machine that may be busy."""

import time

PATIENCE = 90


def until(condition):
    """The first true value of `condition`."""
    give_up = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < give_up, "The condition never came true."
        time.sleep(0.02)
    return found
