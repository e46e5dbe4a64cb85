"""Figures and the dashboard inside Jupyter."""
