"""Import options whose value is a comma-separated list."""

import csv
import io
from collections.abc import Iterable


def split_list(text: str | None) -> list[str]:
    """The items of an option such as `sex, "class, 2024"`."""
    return [
        item.strip() for row in csv.reader((text or "").splitlines(), skipinitialspace=True) for item in row
    ]


def join_list(items: Iterable[str]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="").writerow(items)
    return text.getvalue()
