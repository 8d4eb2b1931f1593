"""Print the benchmarks' tables as Markdown."""

import argparse
from importlib import import_module
from pathlib import Path

from benchmarks.timing import HEADER

ALL = (
    "seeding",
    "streams",
    "estimator",
    "inspection",
    "reading",
    "browser",
    "classroom",
    "growth",
    "actions",
)

parser = argparse.ArgumentParser(prog="python run.py benchmark", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(ALL)} (default: all)")
parser.add_argument("--data", type=Path, help="a folder of real files; see docs/performance.md")
options = parser.parse_args()
if unknown := set(options.parts) - set(ALL):
    parser.error(f"there is no part called {unknown.pop()}")
for part in options.parts or ALL:
    print(f"\n## {part}\n", *[HEADER] * (part != "actions"), sep="\n", flush=True)
    for line in import_module(f"benchmarks.{part}").run(options.data):
        print(line if isinstance(line, str) else line.markdown(), flush=True)
