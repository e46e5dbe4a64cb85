"""One module per view. Each turns a context into a screen and its controls."""
