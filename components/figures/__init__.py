"""Figures as plain Plotly dictionaries, which are much faster to build than `go.Figure`."""
