"""The Share dialog's content. Addresses are only read as text here; none is contacted."""

import pytest

from eigencut.components.sharing.dialog import describe_reach, render_qr_code, render_share_dialog
from tests.page.direct import get_text


@pytest.mark.parametrize("host", ["localhost:8050", "127.0.0.1", "[::1]:8050", "0.0.0.0", "my.localhost"])
def test_a_loopback_link_gets_a_warning(host):
    assert "only on this computer" in describe_reach(f"http://{host}/?graph=six")


@pytest.mark.parametrize("host", ["192.168.1.20:8050", "10.0.0.7", "lectern", "lectern.local"])
def test_a_private_network_link_gets_a_warning(host):
    assert "same network" in describe_reach(f"http://{host}/")


@pytest.mark.parametrize("host", ["example.org", "localhost.example.org"])
def test_a_public_link_needs_no_warning(host):
    assert describe_reach(f"https://{host}/") == ""


def test_a_long_link_gets_a_warning_and_a_longer_one_no_code():
    urls = ("https://example.org/#" + "a" * size for size in (30, 2900, 3000))
    short, long, too_long = map(render_qr_code, urls)
    assert short[2][0] == long[2][0] == "img"
    assert get_text(short) == ""
    assert "close by" in get_text(long)
    assert "3,021 characters, this link is too long for a QR code" in get_text(too_long)


def test_the_snippet_escapes_the_url_and_the_title():
    url = "https://example.org/"
    dialog = str(render_share_dialog(url, f"{url}?a=1&embed=1", 'A "<b>"', True))
    assert 'src="https://example.org/?a=1&amp;embed=1" title="A &quot;&lt;b&gt;&quot;"' in dialog
    assert "Anyone who has this link can open your graph." in dialog
