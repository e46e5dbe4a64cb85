"""`python app.py` serves the dashboard. A WSGI host takes `app:server`."""

import sys

from eigencut.cli import main
from eigencut.server import configure_process

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]])
else:
    configure_process()  # before NumPy is imported
    from eigencut.server.http.factory import create_app
    from eigencut.server.settings import Settings

    server = create_app(Settings()).server
