"""Run the benchmark modules, and print their rows as Markdown tables."""

import argparse
import compileall
import importlib
import json
import platform
import subprocess
import sys
import time
from dataclasses import asdict
from pathlib import Path

from llvmlite.binding import get_host_cpu_name

import vivant
from bench.harness import HEADER, as_markdown, module_names
from vivant.paint.kernels.threads import usable_cores


def machine() -> str:
    return (
        f"{usable_cores()} cores of an {platform.machine()} processor ({get_host_cpu_name()}) "
        f"under {platform.system()} and Python {platform.python_version()}"
    )


def measure(name: str, store: Path | None) -> None:
    print(f"\n### {name}\n\n{HEADER}", flush=True)
    rows, started = [], time.perf_counter()
    for row in importlib.import_module(f"bench.{name}").rows():
        print(as_markdown(row), flush=True)
        rows.append(asdict(row))
    print(f"\n`{name}` took {time.perf_counter() - started:.0f} s.", flush=True)
    if store:
        others = json.loads(store.read_text(encoding="utf-8")) if store.exists() else {}
        store.parent.mkdir(parents=True, exist_ok=True)
        whole = {**others, "machine": machine(), name: rows}
        store.write_text(json.dumps(whole, indent=1, default=float), "utf-8")


def main() -> None:
    known = module_names()
    parser = argparse.ArgumentParser(prog="python -m bench")
    parser.add_argument("modules", nargs="*", help=f"all by default: {', '.join(known)}")
    parser.add_argument("--json", type=Path, help="store the rows here, beside other modules' rows")
    arguments = parser.parse_args()
    names = arguments.modules or known
    if strays := [name for name in names if name not in known]:
        parser.error(f"there is no module {strays[0]!r}. Choose from {', '.join(known)}.")
    # As pip does for a wheel. Under PYTHONDONTWRITEBYTECODE each command would compile it again.
    compileall.compile_dir(vivant.__path__[0], quiet=1)
    if len(names) == 1:
        measure(names[0], arguments.json)
        return
    # A process each, so that one's heap, threads and environment do not weigh on the next.
    command = [sys.executable, "-m", "bench", *(["--json", arguments.json] * bool(arguments.json))]
    if failed := [name for name in names if subprocess.run([*command, name]).returncode]:
        sys.exit(f"These failed, and their rows are not stored: {' '.join(failed)}")


if __name__ == "__main__":
    main()
