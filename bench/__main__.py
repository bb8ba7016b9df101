"""Run the benchmark modules, and print their rows as a Markdown table."""

import argparse
import importlib
import json
import pkgutil
from dataclasses import asdict
from pathlib import Path

from bench.harness import Row

HEADER = "| Work | Against | Measured | Target | Ours, theirs |\n| --- | --- | --- | --- | --- |"


def as_markdown(row: Row) -> str:
    unit = row.unit if row.unit in ("x", "%") else f" {row.unit}"
    target = "" if row.target is None else f"{'≤ ' if row.at_most else ''}{row.target:g}{unit}"
    value = f"{row.value:,.0f}" if row.value >= 100 else f"{row.value:.3g}"
    verdict = "" if row.met else " **missed**"
    return f"| {row.work} | {row.peer} | {value}{unit} | {target}{verdict} | {row.detail} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench")
    parser.add_argument("modules", nargs="*", help="all of them by default")
    parser.add_argument("--json", type=Path, help="also write the rows here")
    arguments = parser.parse_args()
    found = [each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])]
    results: dict[str, list[dict[str, object]]] = {}
    for name in arguments.modules or [each for each in found if not each.startswith("_")]:
        module = importlib.import_module(f"bench.{name}")
        if hasattr(module, "rows"):
            print(f"\n### {name}\n\n{HEADER}", flush=True)
            for row in module.rows():
                print(as_markdown(row), flush=True)
                results.setdefault(name, []).append(asdict(row))
    if arguments.json:
        arguments.json.parent.mkdir(parents=True, exist_ok=True)
        arguments.json.write_text(json.dumps(results, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
