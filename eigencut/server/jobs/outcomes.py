"""Converts a call's result or exception to an `Outcome`, and logs failures without user data."""

import logging
import traceback
from collections.abc import Callable
from typing import Any

from eigencut.analysis.errors import EigencutError
from eigencut.components.specs.service import Failed, Ready

Outcome = Ready[Any] | Failed
UNEXPECTED = (
    "Something went wrong on the server, through no fault of yours. Try again, or try other settings."
)
OUT_OF_MEMORY = (
    "This needs more memory than the server allows one job. Try a smaller graph or a lighter method."
)
log = logging.getLogger("eigencut")


class TransientError(EigencutError):
    """An error that may not recur, and so is never cached."""


def try_call(call: Callable[[], Any], report: Callable[[str], None] = log.error) -> Outcome:
    try:
        return Ready(call())
    except EigencutError as error:
        # A fresh error, because a traceback would keep the call's arrays alive.
        error_type = type(error) if isinstance(error, TransientError) else EigencutError
        return Failed(error_type(str(error), error.remedies))
    except MemoryError:
        return Failed(TransientError(OUT_OF_MEMORY))
    except Exception as error:
        report(describe_failure(error))
        return Failed(TransientError(UNEXPECTED))


def describe_failure(error: BaseException) -> str:
    """The type and the traceback. The message is omitted, since it may quote a graph or an id."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"Unexpected {type(error).__name__}\n{frames.rstrip()}"
