FROM python:3.14-slim

RUN --mount=type=bind,target=/source,rw \
    pip install --no-cache-dir --requirement /source/requirements.txt \
    && pip install --no-cache-dir --no-deps /source
RUN useradd --create-home eigencut && install -d -o eigencut /data

USER eigencut
ENV EIGENCUT_HOST=0.0.0.0 EIGENCUT_DATA_DIR=/data NUMBA_CACHE_DIR=/data/compiled
VOLUME /data
EXPOSE 8050
HEALTHCHECK --start-period=30s CMD python -c "import sys, urllib.request as r; r.urlopen(sys.argv[1])" \
    "http://127.0.0.1:${EIGENCUT_PORT:-${PORT:-8050}}/healthz"
CMD ["eigencut", "serve"]
