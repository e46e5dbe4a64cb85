"""Redraws the README's pictures: `make screenshots`."""

from pathlib import Path

from tests.browser.driver import Dashboard, open_browser
from tests.serving import run_server

PICTURES = {
    "partition": ("light", "?view=partition"),
    "clusters": ("dark", "?graph=football&view=clusters"),
    "figure": ("light", "?graph=polblogs&view=clusters&node_size=(betweenness)"),
}

if __name__ == "__main__":
    with run_server() as url, open_browser() as browser:
        for name, (theme, link) in PICTURES.items():
            app = Dashboard(browser, url, color_scheme=theme).open_link(link)
            app.page.screenshot(path=Path(__file__).parents[1] / "docs" / "images" / f"{name}.png")
