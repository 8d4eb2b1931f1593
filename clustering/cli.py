"""The `kstable` command: it opens the app, or inspects a file in the terminal."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn, TextIO
lazy import tomllib
lazy from importlib import metadata

from clustering import limits
lazy from clustering.core import checks
lazy from clustering.core.arrays import Progress
lazy from clustering.data.dataset import from_table
lazy from clustering.data.reading import read_file
lazy from clustering.data.scene import Scene, Settings
lazy from clustering.engine.inspector import Inspector
lazy from clustering.reports import html as exports
lazy from clustering.reports.html import Report
lazy from clustering.reports.saving import check_outputs, write_whole
lazy from clustering.reports.text import report_text
lazy from clustering.server.launch import launch
lazy from clustering.wording import printable

_HELP = """\
usage: kstable [FILE] [--method FILE.py]... [--time-limit SECONDS] [Streamlit options]
       kstable inspect FILE [options]

See how stable a clustering is.

  kstable                  open the app; Streamlit's options pass through, as in --server.port 8600
  kstable FILE             open the app on a file
  kstable --method my.py   show your own f(X, k, rng), or a built-in by name, beside the paper's;
                           --time-limit stops a call that takes longer (default: 20 seconds)
  kstable inspect FILE     say whether the file's clusters can be trusted (see its --help)
  kstable --version        print the version"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    args = list(sys.argv[1:] if argv is None else argv)
    if args[:1] == ["inspect"]:
        return _run(args[1:])
    if {"-h", "--help"} & set(args):
        print(_HELP)
        return 0
    if "--version" in args:
        print(f"kstable {_version()}")
        return 0
    return launch(args)


def _version() -> str:
    try:
        return metadata.version("kstable")
    except metadata.PackageNotFoundError:  # run from a clone
        project = Path(__file__).parents[1] / "pyproject.toml"
        return tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see kstable inspect --help)")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="kstable inspect",
        usage="%(prog)s FILE [options]",
        description="Say whether a file's clusters can be trusted, and which rows drive them.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="CSV or other text, Excel, Parquet, JSON, ARFF or .npy")
    add("-k", type=int, help=f"the number of clusters, up to {limits.K} (default: suggest one)")
    add("--columns", nargs="+", metavar="COLUMN", help="by name or 0-based position")
    add("--sheet", help="the sheet of a workbook")
    add(
        "--standardize",
        action=argparse.BooleanOptionalAction,
        help="scale each column to variance 1 (default: unless they are coordinates or unnamed)",
    )
    add("--seed", type=int, default=0, help="the seed of all randomness (default: 0)")
    add("--json", action="store_true", help="print one JSON object in place of the summary")
    add("--out", metavar="rows.csv", help="write the rows with cluster, confidence and influence")
    add("--centers", metavar="centers.csv", help="write the centers, in the file's units")
    add("--report", metavar="report.html", help="write a self-contained report")
    return parser


def _say(text: str, stream: TextIO | None) -> None:
    """Write to a stream. If its reader, such as `head`, has gone, the work goes on without it."""
    if stream is not None:
        encoding = stream.encoding or "utf-8"
        try:
            print(
                text.encode(encoding, "replace").decode(encoding), end="", file=stream, flush=True
            )
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Status:
    """Progress on standard error: a line that updates on a terminal, else a line for each stage."""

    def __init__(self) -> None:
        self._live, self._shown = bool(sys.stderr and sys.stderr.isatty()), ""

    def stage(self, label: str) -> Progress:
        def update(done: float) -> None:
            self._show(f"{label} {done:.0%}" if self._live else label)

        return update

    def clear(self) -> None:
        if self._live:
            self._show("")

    def _show(self, text: str) -> None:
        if text != self._shown:
            _say(f"\r{text:{len(self._shown)}}\r" if self._live else f"{text}\n", sys.stderr)
            self._shown = text


def _run(args: list[str]) -> int:
    status = _Status()
    try:
        text = _inspect(_parser().parse_args(args), status)
        status.clear()
        _say(f"{text}\n", sys.stdout)
    except KeyboardInterrupt:
        status.clear()
        return 130
    except (ValueError, OSError, MemoryError) as error:
        status.clear()
        _say(f"kstable: error: {printable(str(error) or 'out of memory')}\n", sys.stderr)
        return 2
    return 0


def _inspect(options: argparse.Namespace, status: _Status) -> str:
    if options.k is not None:
        checks.whole("k", options.k, 1, limits.K)
    checks.whole("the seed", options.seed, 0, limits.SEED)
    writers = (exports.rows_csv, exports.centers_csv, exports.report_html)
    names = (options.out, options.centers, options.report)
    outputs = [
        (Path(n).expanduser(), w) for n, w in zip(names, writers, strict=True) if n is not None
    ]
    check_outputs(Path(options.file).expanduser(), [path for path, _ in outputs])
    report = _examine(options, status)
    for path, writer in outputs:
        write_whole(path, writer(report))
    if options.json:
        return json.dumps(exports.summary(report), indent=2, allow_nan=False)
    return report_text(report)


def _examine(options: argparse.Namespace, status: _Status) -> Report:
    table = read_file(options.file, sheet=options.sheet)
    name = Path(options.file).name + (f" ({table.sheet})" if table.sheet else "")
    data = from_table(name, table, options.columns)
    if options.standardize is not None:
        data = replace(data, standardize=options.standardize)
    scene = Scene(data, Settings(k=options.k or 1, seed=options.seed))
    inspector = Inspector(
        scene, options.k is None, lambda _, work, label: work(status.stage(label))
    )
    return inspector.report(bool(options.report), bool(options.report) or not options.json)
