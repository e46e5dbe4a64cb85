"""Guided lessons: text files whose steps are states of the dashboard."""
