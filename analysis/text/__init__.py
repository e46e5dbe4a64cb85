"""Formatting of numbers, lists and summaries."""
