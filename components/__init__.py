"""The Dash page: its shell, views, figures and callbacks."""
