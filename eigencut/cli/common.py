"""What the command group and its subcommands share."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def freeze_imports() -> Iterator[None]:
    """Exempt what the block imports from garbage collection, which shortens startup and later pauses."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def format_examples(*lines: str) -> str:
    """A paragraph of help that click does not wrap."""
    return "\b\nExamples:\n" + "\n".join(f"  eigencut {line}" for line in lines)
