"""An HTTP client for the upload API, and sample files."""

from http.client import HTTPConnection
from urllib.parse import urlsplit

import requests

TRIANGLE = b"source,target\nann,bob\nbob,cy\ncy,ann\n"


def make_path_csv(edge_count):
    return ("source,target\n" + "".join(f"n{node},n{node + 1}\n" for node in range(edge_count))).encode()


def is_healthy(url):
    try:
        return requests.get(f"{url}/healthz", timeout=60).ok
    except requests.ConnectionError:
        return False


def post_graph(url, data=TRIANGLE, name="edges.csv", *, nodes=None, fields=None, client=requests, **keywords):
    files = {"file": (name, data)} | ({"nodes": ("people.csv", nodes)} if nodes else {})
    return client.post(f"{url}/api/graphs", files=files, data=fields, timeout=120, **keywords)


def get_summary(url, id):
    return requests.get(f"{url}/api/graphs/{id}")


def delete_graph(url, id, token):
    return requests.delete(f"{url}/api/graphs/{id}", headers={"X-Delete-Token": token}).status_code


def start_upload(url, data, ticket):
    """Send an upload, and return the connection without reading the response."""
    posted = requests.Request(
        "POST", f"{url}/api/graphs", files={"file": ("a.csv", data)}, data={"ticket": ticket}
    )
    request = posted.prepare()
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request("POST", request.path_url, request.body, request.headers)
    return connection
