"""Class labels, between the user's own type and the library's text."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from ._columns import Array, Kind, Levels, cell_of, factorize, text_of

# The tools take these for a missing cell.
MISSING = {"", "NA", "NaN", "nan", "NaT", "?", "N/A", "n/a", "#N/A", "<NA>", "null", "NULL"}
FEW_LABELS = 20  # the tools suspect more of being quantities


def number_in(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def folded(text: str) -> str | float:
    """Equal for any two labels that the tools might take for one."""
    number = number_in(text)
    plain = "".join(unicodedata.normalize("NFKD", text).casefold().split()).rstrip(".")
    return plain if number is None else number


def spelt_for_the_tools(texts: list[str]) -> list[str]:
    """The texts themselves, unless the tools would refuse them, merge two or lose one."""
    quantities = sum(number_in(text) is None and not text[:1].isalpha() for text in texts)
    if (
        MISSING.isdisjoint(texts)
        and len({folded(text) for text in texts}) == len(texts)
        and (len(texts) <= FEW_LABELS or 2 * quantities <= len(texts))
    ):
        return texts
    return [f"class {number} ({text})" for number, text in enumerate(texts)]


def typed(texts: list[str]) -> Array:
    """A file's labels as pandas reads them, but for codes such as 01, which stay text."""
    if {text.lower() for text in texts} == {"false", "true"}:
        return np.array([text.lower() == "true" for text in texts])
    digits = [text.lstrip("+-") for text in texts]
    if all(text[:1].isdigit() and not (text[0] == "0" and text[1:2].isdigit()) for text in digits):
        for number in int, float:
            try:
                return np.array([number(text) for text in texts])
            except ValueError:
                continue
    return np.array(texts, dtype=object)


@dataclass(frozen=True)
class Labels:
    classes: Array  # sorted
    texts: list[str]  # the library's name for each

    @staticmethod
    def of_model(texts: list[str]) -> "Labels":
        classes = typed(texts)
        order = np.argsort(classes)
        return Labels(classes[order], [texts[k] for k in order])

    def places(self, column: Array) -> Array:
        """The place in `classes` of each label in a column that the library wrote."""
        place = {folded(text): k for k, text in enumerate(self.texts)}
        codes, distinct = factorize(column.tolist())
        places: Array = np.array([place[folded(str(label))] for label in distinct], np.intp)[codes]
        return places


def labels_of_target(y: Array) -> tuple[Labels, Levels]:
    if y.dtype == object and all(isinstance(label, int | float | np.generic) for label in y):
        y = np.array(y.tolist())
    try:
        classes, codes = np.unique(y, return_inverse=True)
    except TypeError as error:
        raise ValueError(f"Unknown label type: y's labels cannot be sorted ({error})") from None
    if classes.dtype.kind == "f":
        are_many = len(classes) > min(FEW_LABELS, max(2, len(y) / 2))
        if np.isinf(classes).any() or (are_many and np.any(classes != np.floor(classes))):
            raise ValueError("Unknown label type: continuous. Use Regressor for a quantity")
    texts = spelt_for_the_tools([text_of(cell_of(label)) for label in classes])
    return Labels(classes, texts), Levels(codes, texts, Kind.TEXT)
