"""Fuzz one of Vivant's readers. It needs atheris, which has wheels for Linux.

    PYTHONPATH=tests python -m scripts.fuzz TARGET FOLDER [--seconds 60]

Any input must give a result or a VivantError, and soon. The first input of each other outcome is
saved in FOLDER, beside the corpus that a later run goes on from.
"""

import argparse
import gc
import os
import random
import signal
import time
import traceback
import warnings
from contextlib import suppress
from pathlib import Path
from types import FunctionType

import atheris

from scripts.fuzz.targets import TARGETS, Target
from vivant import VivantError

# Seconds of processor time for one input.
PATIENCE = 10


class TooSlow(BaseException):
    pass


def give_up(*_: object) -> None:
    raise TooSlow


class Campaign:
    def __init__(self, target: Target, folder: Path, seconds: float) -> None:
        self._target, self._folder, self._end = target, folder, time.process_time() + seconds
        self._faults: set[str] = set()
        self._runs = self._refused = 0

    def attempt(self, data: bytes) -> None:
        self._runs += 1
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        try:
            self._target.read(data)
        except VivantError:
            self._refused += 1
        except (Exception, TooSlow) as error:
            self._keep(error, data)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if time.process_time() > self._end:
            print(
                f"{self._runs} inputs, {self._refused} refused, {len(self._faults)} faults",
                flush=True,
            )
            os._exit(bool(self._faults))  # libFuzzer knows only the wall clock, and never returns.

    def _keep(self, error: BaseException, data: bytes) -> None:
        frames = traceback.extract_tb(error.__traceback__)
        last = [frames[0], *(each for each in frames if "vivant" in Path(each.filename).parts)][-1]
        name = f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
        if name not in self._faults:
            self._faults.add(name)
            (self._folder / name).write_bytes(data)
            (self._folder / f"{name}.txt").write_text("".join(traceback.format_exception(error)))
            print(f"{name}: {error!s:.200}", flush=True)

    def mutate(self, data: bytes, most: int, seed: int) -> bytes:
        rng = random.Random(seed)
        if rng.random() < 0.3:  # Most of a corpus is inputs that are refused at once.
            data = rng.choice(self._target.seeds)
        if self._target.vary and rng.random() < 0.8:
            return self._target.vary(data, rng)[:most]
        return atheris.Mutate(data, most)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=60, help="of processor time")
    options = parser.parse_args()
    folder = options.folder.resolve() / options.target
    for name in ("corpus", "scratch"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    target = TARGETS[options.target](folder / "scratch")
    warnings.simplefilter("ignore")
    for n, seed in enumerate(target.seeds):  # This also loads what is imported on first use.
        (folder / "corpus" / f"seed{n}").write_bytes(seed)
        with suppress(VivantError):
            target.read(seed)
    for each in gc.get_objects():
        if type(each) is FunctionType and str(each.__module__).startswith(target.modules):
            atheris.instrument_func(each)
    signal.signal(signal.SIGPROF, give_up)
    campaign = Campaign(target, folder, options.seconds)
    flags = [parser.prog, str(folder / "corpus"), f"-artifact_prefix={folder}/", "-verbosity=0"]
    atheris.Setup(flags, campaign.attempt, custom_mutator=campaign.mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
