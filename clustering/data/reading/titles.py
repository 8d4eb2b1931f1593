"""Tells titles and descriptions from a header by their wording, where their shape does not."""

import re

_PROSE = re.compile(r"\b(?:my|our|some|the|this|these|of|for|from|with|and)\b|[:!]$", re.I)
_SUBJECT = re.compile(
    r"\S\s+(?:data|datasets?|set|points|coordinates|locations|positions|measurements|observations"
    r"|samples|results|clusters|blobs|file|export|table|list)\.?$",
    re.IGNORECASE,
)
_KIND = re.compile(r"(?:sample|example|test|training|random|toy|raw|input|data|[23]d)\s", re.I)
_SENTENCE = re.compile(r"[A-Z][a-z]+(?: [a-z]+)+\.?")
_DATED = re.compile(r"(?:\S+ ){0,2}(?:19|20)\d\d(?:[-/]\d\d){0,2}\.?")
_SYMBOL = re.compile(r"[^\W\d]\d*|\S*[_(\[/]\S*")


def is_symbol(word: str) -> bool:
    """Whether a word can only be a column's name, as x, x2, body_mass and t(s) can."""
    return bool(_SYMBOL.fullmatch(word))


def names_a_data_set(line: str) -> bool:
    return bool(_SUBJECT.search(line.strip()))


def is_title_with_comma(parts: list[str]) -> bool:
    """Whether the parts are a subject and a date, as in "Store locations, March 2024"."""
    return len(parts) == 2 and names_a_data_set(parts[0]) and bool(_DATED.fullmatch(parts[1]))


def describes(cells: list[str], names: list[str]) -> bool:
    """Whether the cells are phrases that explain the terse names above them."""
    terse = all(" " not in name and (is_symbol(name) or name.islower()) for name in names)
    return terse and 2 * sum(len(cell.split()) > 2 for cell in cells) >= len(cells)


def signs_of_title(words: list[str], *, apart: bool) -> int:
    """0 for a header, 2 for a title, 1 if the words may be either.

    `apart` says that they are a comment, or stand above an empty line.
    """
    line = " ".join(words)
    if any(" " in word for word in words) or 2 * sum(map(is_symbol, words)) > len(words):
        return 0
    if _PROSE.search(line):
        return 2
    looks = apart or bool(_SENTENCE.fullmatch(line))
    if names_a_data_set(line):
        return 2 if looks or _KIND.match(line) else 1
    return int(looks and not any(map(is_symbol, words)))
