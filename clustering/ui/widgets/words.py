"""Figures as people read them."""

import math
import re
from collections.abc import Mapping, Sequence

from clustering.measures.estimate import Estimate, Rate
from clustering.wording import count as count
from clustering.wording import printable

ROW_IDS = "A row's id is its place in the file, counted from 0. Clusters count from 0 too."
TERMS = {
    "TV distance": "Total variation distance: how different two random results are, from 0 (alike) "
    "to 100%. Here it is the least possible chance, over all seeds, that an edit changes a result.",
    "Average sensitivity": "The TV distance of deleting one row, averaged over the rows.",
    "D^ℓ-sampling": "Pick a row at random, then each next one with a chance in proportion to its "
    "cost. At ℓ=2 it is k-means++.",
    "Cost": "A row's distance to the nearest center, to the power ℓ; or the sum over all rows.",
    "Seed": "The number that fixes all random choices. An algorithm's *seeds* are the rows that it "
    "starts from.",
    "The race": "D^ℓ-sampling in which each row has a clock, run down at the rate of its cost.",
    "Coupling": "A way to rerun a random algorithm after an edit that keeps the old answer as "
    "often as it fairly can.",
    "Lloyd": "The usual k-means step: assign rows to centers, move centers to means, repeat.",
    "Coreset": "m weighted rows that stand in for all n. The weights are jittered by up to ε/2.",
    "Reshuffle": "An edit after which over 5% of the rows are in another cluster.",
    "Row ids": ROW_IDS,
    "Exact, estimate, bound": "An estimate comes from random trials, ± its standard error or with "
    "a 95% interval. A bound is a figure that the truth does not exceed.",
}


def number(value: float, digits: int = 3) -> str:
    """A figure to a few significant digits, with an exponent only if it must have one."""
    if value == math.inf:
        return "∞"
    if value == 0 or not 1e-6 <= abs(value) < 1e9:
        return f"{value:.{digits}g}"
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"


def percent(share: float, digits: int = 2) -> str:
    """A share; one that falls just short of 100% does not pass for it."""
    if 0.995 <= share < 1 - 1e-9:
        return f"{min(share, 0.999):.1%}"
    return f"{number(100 * share, digits)}%"


def share(found: Estimate) -> str:
    """A measured share with its standard error."""
    return percent(found.value) + f" ± {percent(found.stderr, 1)}" * (0 < found.stderr < math.inf)


def factor(found: Estimate) -> str:
    """A measured ratio with its standard error, if that shows in the digits given."""
    if found.value >= 100:
        return number(found.value)
    return f"{found.value:.2f}" + f" ± {found.stderr:.2f}" * (0.005 <= found.stderr < math.inf)


def hits(found: Rate) -> str:
    """Such as "3 of 20"."""
    return f"{found.hits:,} of {found.trials:,}"


def chance(found: Estimate) -> str:
    """A probability with its error."""
    text = percent(min(found.value, 1.0))
    if found.kind != "exact" and found.stderr > 1e-7 * found.value:
        text += f" ± {percent(found.stderr, 1)}"
    return f"at most {text}" if found.kind == "bound" else text


def cost(log_cost: float) -> str:
    """A cost from its logarithm, even one beyond the range of a float."""
    if log_cost == -math.inf or abs(log_cost) < 700:
        return number(math.exp(log_cost), 4)
    exponent, rest = divmod(log_cost / math.log(10), 1)
    return f"{10**rest:.3f}e{exponent:+.0f}"


def literal(text: str) -> str:
    """Text that may be the user's, as Markdown that shows exactly that text on one line.

    Streamlit looks for links, emoji and arrows even in escaped text. A word joiner hides them.
    """
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", printable(text))
    return re.sub(r"(?<=[:@<>=~-])|(?<=\.)(?=[^\W\d])", "\u2060", escaped)


def table(columns: Mapping[str, Sequence[str]]) -> str:
    """A Markdown table. Text that may be the user's must be made `literal` first."""
    lines = [list(columns), ["-"] * len(columns), *zip(*columns.values(), strict=True)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def sentence(cause: str) -> str:
    """An error's cause as a sentence."""
    opening = cause[:1].upper() if cause[:2].isascii() and cause[:2].isalpha() else cause[:1]
    return opening + cause[1:] + ("" if cause.endswith(".") else ".")
