"""Where a link's graph comes from: a bundled name, a generator or an upload, and never a path."""

import hashlib
import secrets
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Mapping
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Any

from eigencut.analysis.dataset import Dataset, FileSpec
from eigencut.analysis.errors import EigencutError
from eigencut.analysis.graph import Graph
from eigencut.analysis.loading import Limits, read_source
from eigencut.analysis.loading.bundled import BUNDLED
from eigencut.analysis.loading.datasets import load_built_in
from eigencut.components.projects.archive import is_project_name, read_archive
from eigencut.components.projects.conversion import list_browser_views
from eigencut.components.specs.service import NoSuchGraph
from eigencut.components.specs.view_spec import GraphSpec
from eigencut.server.jobs.job import Work
from eigencut.server.settings import Settings
from eigencut.server.storage.reading import is_built_in, read_upload
from eigencut.server.storage.store import Store
from eigencut.server.storage.upload import StoredFile, Upload

_NO_SUCH_GRAPH = "There is no such graph here. It was deleted, or its link is cut short."


class Sources:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.limits = Limits(
            settings.upload_megabytes, settings.max_nodes, settings.max_edges, settings.max_depth
        )
        self._store = store
        self._registered: dict[str, Graph] = {}
        # Accepted uploads stay readable even if the server's limits have since been lowered.
        self._read_limits = Limits(*map(max, astuple(self.limits), astuple(Limits()), strict=True))
        self._local_uploads: dict[str, Upload] = {}
        self.project_views: list[dict[str, Any]] = []
        self.opening_graph = settings.graph
        if is_project_name(settings.graph):
            self._open_project(Path(settings.graph))
        elif not is_built_in(settings.graph):
            upload = _open_local_file(Path(settings.graph), settings.nodes)
            self._local_uploads[upload.id], self.opening_graph = upload, upload.id

    def has_all(self, sources: Iterable[str]) -> bool:
        local = (*self._local_uploads, *self._registered)
        return all(is_built_in(name) or name in local or self._store.has_upload(name) for name in sources)

    def require_source(self, source: str) -> None:
        if not self.has_all([source]):
            raise NoSuchGraph(_NO_SUCH_GRAPH)

    def make_load_work(self, spec: GraphSpec) -> Work:
        """The work that loads the graph of `spec`, without its edits."""
        options = dict(spec.options)
        if is_built_in(spec.source):
            stage = "Reading the graph" if spec.source in BUNDLED else "Generating the graph"
            return Work(partial(load_built_in, spec.source, options), stage=stage)
        if spec.source in self._registered:
            graph = self._registered[spec.source].with_text_ids()
            return Work(partial(read_source, nodes=None, options=options, limits=Limits()), graph)
        upload = self.find_upload(spec.source)
        if upload is None:
            raise NoSuchGraph(_NO_SUCH_GRAPH)
        return make_read_work(upload, options, self._read_limits)

    def find_upload(self, id: str) -> Upload | None:
        return self._local_uploads.get(id) or self._store.find_upload(id)

    def read_files(self, id: str) -> tuple[Dataset, list[bytes]]:
        if not (upload := self.find_upload(id)):
            raise EigencutError("It has no file on this server. Write it with ec.save, and upload that.")
        return upload.dataset, [file.read_verified().data for file in upload.files]

    def register_graph(self, graph: Graph) -> str:
        """Serve a notebook's graph from memory, and return its random id."""
        ids = (id for id, other in self._registered.items() if other is graph)
        id = next(ids, secrets.token_hex(16))
        self._registered[id] = graph
        return id

    def _open_project(self, path: Path) -> None:
        """Unpack its data into a temporary directory. Each graph's id is a hash of the project file."""
        ids, digest = {}, _hash_files([path])
        with path.open("rb") as stream:
            project = read_archive(stream, self._read_limits)
        directory = Path(tempfile.mkdtemp(prefix="eigencut-project-"))
        weakref.finalize(self, shutil.rmtree, directory, ignore_errors=True)
        for index, (key, (dataset, contents)) in enumerate(project.graphs.items()):
            id = ids[key] = f"{digest[:-2]}{index:02x}"
            files = tuple(
                StoredFile(spec.name, directory / f"{id}-{number}")
                for number, spec in enumerate(dataset.files)
            )
            for file, data in zip(files, contents, strict=True):
                file.path.write_bytes(data)
            self._local_uploads[id] = Upload(id, dataset, files)
        self.project_views = list_browser_views(project, ids)
        self.opening_graph = self.project_views[0]["link"]["graph"]


def make_read_work(upload: Upload, options: Mapping[str, str], limits: Limits) -> Work:
    return Work(partial(read_upload, upload, options, limits), stage="Reading the file")


def _open_local_file(path: Path, nodes: Path | None) -> Upload:
    """The operator's file, which is not copied. Its id is a hash of the contents."""
    paths = [*filter(None, (path, nodes))]
    dataset = Dataset((FileSpec(path.name, "edges"), *([FileSpec(nodes.name, "nodes")] if nodes else [])))
    return Upload(_hash_files(paths), dataset, tuple(StoredFile(item.name, item.resolve()) for item in paths))


def _hash_files(paths: list[Path]) -> str:
    digest = hashlib.blake2b(digest_size=16)
    for path in paths:
        try:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise EigencutError(f"Cannot open “{path}” ({error.strerror}). Check its name.") from error
    return digest.hexdigest()
