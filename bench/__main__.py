"""Run the benchmark modules, and print their rows as a Markdown table."""

import argparse
import importlib
import json
import pkgutil
from dataclasses import asdict
from pathlib import Path

from bench.harness import HEADER, as_markdown


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench")
    parser.add_argument("modules", nargs="*", help="all of them by default")
    parser.add_argument("--json", type=Path, help="also write the rows here")
    arguments = parser.parse_args()
    found = [each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])]
    # Running some modules again keeps the figures of the others.
    is_stored = arguments.json and arguments.json.exists()
    results = json.loads(arguments.json.read_text(encoding="utf-8")) if is_stored else {}
    for name in arguments.modules or [each for each in found if not each.startswith("_")]:
        module = importlib.import_module(f"bench.{name}")
        if hasattr(module, "rows"):
            print(f"\n### {name}\n\n{HEADER}", flush=True)
            results[name] = []
            for row in module.rows():
                print(as_markdown(row), flush=True)
                results[name].append(asdict(row))
    if arguments.json:
        arguments.json.parent.mkdir(parents=True, exist_ok=True)
        arguments.json.write_text(json.dumps(results, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
