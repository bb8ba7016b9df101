"""Run the benchmark modules, and print their rows as Markdown tables."""

import argparse
import importlib
import json
import pkgutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from bench.harness import HEADER, as_markdown


def measure(name: str, store: Path | None) -> None:
    print(f"\n### {name}\n\n{HEADER}", flush=True)
    rows = []
    for row in importlib.import_module(f"bench.{name}").rows():
        print(as_markdown(row), flush=True)
        rows.append(asdict(row))
    if store:
        others = json.loads(store.read_text(encoding="utf-8")) if store.exists() else {}
        store.parent.mkdir(parents=True, exist_ok=True)
        store.write_text(json.dumps({**others, name: rows}, indent=1, default=float), "utf-8")


def main() -> None:
    found = [each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])]
    known = [name for name in found if not name.startswith("_") and name != "harness"]
    parser = argparse.ArgumentParser(prog="python -m bench")
    parser.add_argument("modules", nargs="*", help=f"all by default: {', '.join(known)}")
    parser.add_argument("--json", type=Path, help="also store the rows here, by module")
    arguments = parser.parse_args()
    if len(arguments.modules) == 1:
        measure(arguments.modules[0], arguments.json)
        return
    # A process each, so that one's heap, threads and environment do not weigh on the next.
    store = ["--json", arguments.json] if arguments.json else []
    names = arguments.modules or known
    done = [subprocess.run([sys.executable, "-m", "bench", name, *store]) for name in names]
    sys.exit(any(each.returncode for each in done))


if __name__ == "__main__":
    main()
