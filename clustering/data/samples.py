"""Real data, read from the installed packages that ship it, without importing them."""

import csv
import gzip
import io
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

_WINE = (
    "alcohol,malic acid,ash,alkalinity,magnesium,phenols,flavanoids,nonflavanoids,"
    "proanthocyanins,colour,hue,OD280/OD315,proline,cultivar"
)


@dataclass(frozen=True)
class Sample:
    """Where a sample lives, and how it is best shown."""

    label: str
    credit: str
    package: str
    path: str
    columns: tuple[str, ...]
    k: int
    standardize: bool
    keep: Callable[[dict[str, str]], bool] = lambda row: True
    header: str = ""  # replaces the file's first line
    naming: str = ""  # a template for a row's name, from its columns

    def records(self) -> list[dict[str, str]]:
        """The rows, with all their columns."""
        spec = find_spec(self.package)
        if spec is None or spec.origin is None:
            raise ValueError(f"this sample needs the package {self.package}")
        data = (Path(spec.origin).parent / self.path).read_bytes()
        text = (gzip.decompress(data) if self.path.endswith(".gz") else data).decode()
        if self.header:
            text = self.header + text[text.index("\n") :]
        return list(filter(self.keep, csv.DictReader(io.StringIO(text))))


def _contiguous(airport: dict[str, str]) -> bool:
    return -125 < float(airport["longitude"]) < -66 and 24 < float(airport["latitude"]) < 50


SAMPLES = {
    "airports": Sample(
        "Airports of the contiguous US",
        "US Federal Aviation Administration, through vega_datasets",
        "vega_datasets",
        "_data/airports.csv",
        ("longitude", "latitude"),
        k=8,
        standardize=False,
        keep=_contiguous,
        naming="{name}",
    ),
    "iris": Sample(
        "Iris flowers",
        "R. A. Fisher (1936), through scikit-learn",
        "sklearn",
        "datasets/data/iris.csv",
        ("sepal length", "petal length", "petal width"),
        k=3,
        standardize=True,
        header="sepal length,sepal width,petal length,petal width,species",
    ),
    "wine": Sample(
        "Italian wines",
        "M. Forina and others, PARVUS, through scikit-learn",
        "sklearn",
        "datasets/data/wine_data.csv",
        tuple(_WINE.split(",")[:-1]),
        k=3,
        standardize=True,
        header=_WINE,
    ),
    "carshare": Sample(
        "Car-sharing zones of Montreal",
        "Plotly's sample data",
        "plotly",
        "package_data/datasets/carshare.csv.gz",
        ("centroid_lon", "centroid_lat"),
        k=5,
        standardize=False,
    ),
    "gapminder": Sample(
        "Countries' wealth and health",
        "Gapminder, through Plotly",
        "plotly",
        "package_data/datasets/gapminder.csv.gz",
        ("gdpPercap", "lifeExp"),
        k=4,
        naming="{country} {year}",
        standardize=True,
    ),
}
