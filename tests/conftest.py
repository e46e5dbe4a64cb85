"""Tests run the kernels' machine code, in subprocesses too. The docs' examples keep the default."""

import os

os.environ.setdefault("EIGENCUT_INTERPRET", "0")
