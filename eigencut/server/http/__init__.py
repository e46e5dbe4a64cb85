"""The web server, its routes and its request checks."""
