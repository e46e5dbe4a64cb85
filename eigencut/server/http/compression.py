"""Compresses responses with Flask-Compress, whose cache keeps Dash's large script bundles."""

import struct
import zlib

from dash.fingerprint import check_fingerprint
from flask import Flask, Request, Response
from flask_compress import Compress

_BUNDLES = "_dash-component-suites"
_GZIP_LEVEL = 3
_GZIP_HEADER, _FINAL_BLOCK = b"\x1f\x8b\x08" + bytes(7), b"\x03\x00"  # RFC 1952 and RFC 1951


class Segment:
    """A piece of JSON with its deflate blocks, which can be joined to others without compressing again."""

    def __init__(self, content: bytes) -> None:
        compressor = zlib.compressobj(_GZIP_LEVEL, wbits=-zlib.MAX_WBITS)
        self.content, self.blocks = (
            content,
            compressor.compress(content) + compressor.flush(zlib.Z_SYNC_FLUSH),
        )


def build_gzip_response(segments: list[Segment]) -> Response:
    content = b"".join(segment.content for segment in segments)
    trailer = _FINAL_BLOCK + struct.pack("<II", zlib.crc32(content), len(content))
    body = b"".join([_GZIP_HEADER, *(segment.blocks for segment in segments), trailer])
    return Response(body, mimetype="application/json", headers={"Content-Encoding": "gzip"})


class _BundleCache(dict[str, bytes]):
    """Caches only bundles: compressing Plotly's takes 50 ms per request."""

    def set(self, key: str, value: bytes) -> None:
        if _BUNDLES in key:
            self[key] = value


def _get_bundle_name(request: Request) -> str:
    return check_fingerprint(request.path)[0] if _BUNDLES in (request.endpoint or "") else ""


def install_compression(server: Flask) -> None:
    server.config.update(
        COMPRESS_ALGORITHM=["zstd", "gzip"],  # browsers offer the quicker zstd only to HTTPS and localhost
        COMPRESS_LEVEL=_GZIP_LEVEL,
        COMPRESS_CACHE_BACKEND=_BundleCache,
        COMPRESS_CACHE_KEY=_get_bundle_name,
    )
    Compress(server)
