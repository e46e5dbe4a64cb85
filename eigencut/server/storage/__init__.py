"""Stored uploads, and the graphs that links may name."""
