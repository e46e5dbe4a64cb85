"""What an operator can set. Each field is an EIGENCUT_* variable and an option of `eigencut serve`."""

import os
from collections.abc import Callable, Mapping
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from platformdirs import user_data_path
from pydantic import DirectoryPath, Field, FilePath, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from eigencut.analysis.compute.resources import count_cores, get_memory_limit
from eigencut.analysis.loading import Limits
from eigencut.server import processes

MEGABYTE = 2**20
_IDLE_MEGABYTES = 330  # used by the server and its first worker before any graph is loaded
_MAX_EXTRA_PROCESSES = 10
_USABLE_FRACTION = 0.85
_EDGES_PER_MEGABYTE = 1200  # of free memory, so that every view fits


def _get_free_mb(total: int) -> float:
    """The megabytes of `total` that remain for graphs, results and jobs."""
    return _USABLE_FRACTION * total - _IDLE_MEGABYTES


def _scale_by_memory(per_megabyte: float, low: float, high: float) -> Callable[[Mapping[str, Any]], int]:
    """A default factory that is proportional to the free memory, clamped to [`low`, `high`]."""
    return lambda fields: int(min(max(per_megabyte * _get_free_mb(fields["memory_megabytes"]), low), high))


def _get_default_workers(fields: Mapping[str, Any]) -> int:
    return min(count_cores(), _scale_by_memory(1 / 400, 1, 4)(fields))


def _get_default_port() -> Any:
    return os.environ.get("PORT") or 8050  # as managed hosts set it


def split_list(text: str) -> list[str]:
    """Split at commas and whitespace."""
    return text.replace(",", " ").split()


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EIGENCUT_", env_ignore_empty=True, frozen=True)

    host: str = Field("127.0.0.1", description="Address to listen on; 0.0.0.0 lets other machines in.")
    port: int = Field(
        default_factory=_get_default_port,
        ge=0,
        le=65535,
        description="Port to listen on; 0 takes a free one. [default: the variable PORT, or 8050]",
    )
    url_prefix: str = Field(
        "", pattern=r"^[\w./~@%+:=,-]*$", description="Path to serve under, such as /eigencut."
    )
    allowed_hosts: str = Field("", description="Host names that visitors use, such as a.edu,*.b.edu or *.")
    trusted_proxies: str = Field("", description="Addresses or networks whose X-Forwarded-For is believed.")
    frame_ancestors: str = Field(
        "", pattern=r"^[\w.:/*,\[\] -]*$", description="Sites that may frame the whole page, with commas."
    )
    password: str | None = Field(None, repr=False, description="A class password that visitors must give.")

    graph: str = Field("karate", description="The file or bundled graph that the dashboard opens on.")
    nodes: FilePath | None = Field(None, description="A node table for the file that it opens on.")
    lessons: DirectoryPath | None = Field(None, description="A folder of your own lessons.")

    memory_megabytes: int = Field(
        default_factory=lambda: get_memory_limit() // MEGABYTE,
        ge=1,
        description="Sets the defaults of all sizes below. [default: the container's or the machine's]",
    )
    data_dir: Path = Field(
        default_factory=lambda: user_data_path("eigencut", appauthor=False),
        description="Where uploads are stored; by default your own data folder.",
    )
    uploads: bool = Field(True, description="Whether visitors may upload graphs.")
    upload_megabytes: int = Field(
        default_factory=_scale_by_memory(1 / 10, 10, Limits.megabytes),
        ge=1,
        description="The largest upload, unpacked.",
    )
    max_nodes: int = Field(
        default_factory=_scale_by_memory(_EDGES_PER_MEGABYTE / 3, 30_000, Limits.nodes),
        ge=1,
        description="The most nodes in a file.",
    )
    max_edges: int = Field(
        default_factory=_scale_by_memory(_EDGES_PER_MEGABYTE, 100_000, Limits.edges),
        ge=1,
        description="The most edges in a file.",
    )
    max_depth: int = Field(Limits.depth, ge=1, description="The deepest nesting in a file.")
    uploads_per_minute: int = Field(200, ge=1, description="The most uploads from one address.")
    quota_megabytes: float = Field(10_000, gt=0, description="Room for all uploads together.")
    retention_days: float | None = Field(None, gt=0, description="Delete uploads at this age.")

    workers: int = Field(
        default_factory=_get_default_workers,
        ge=1,
        description="Long jobs that run at once; the others take turns.",
    )
    job_seconds: float = Field(900, gt=0, description="The longest that a job may run.")
    job_megabytes: int = Field(
        default_factory=_scale_by_memory(3 / 4, 100, 16_384),
        ge=1,
        description="The most memory that a job may take.",
    )
    queue_length: int = Field(200, ge=1, description="The most jobs that may wait for a worker.")
    patience_seconds: float = Field(10, gt=0, description="How long a new job outlives the page that asked.")
    cache_megabytes: float = Field(
        default_factory=_scale_by_memory(1 / 4, 24, 4096), gt=0, description="Memory for graphs and results."
    )
    scheduler: str | None = Field(None, description="Address of a Dask scheduler for the longest work.")
    warm_up: bool = Field(True, description="Whether to compile the methods before they are needed.")

    @property
    def all_jobs_megabytes(self) -> int:
        return max(self.job_megabytes, int(_get_free_mb(self.memory_megabytes) - self.cache_megabytes))

    @property
    def max_processes(self) -> int:
        """Processes beyond `workers` hold a short job, or a long one that is paused."""
        megabytes = 100 if processes.START_METHOD == "forkserver" else 400  # forks share most of their memory
        count = min(self.workers + _MAX_EXTRA_PROCESSES, self.all_jobs_megabytes // megabytes)
        return max(self.workers + 1, count)

    @field_validator("port", mode="before")
    @classmethod
    def _ignore_service_link(cls, port: Any) -> Any:
        """Kubernetes sets EIGENCUT_PORT=tcp://ADDRESS:PORT beside any service named eigencut."""
        return _get_default_port() if str(port).startswith("tcp://") else port

    @field_validator("url_prefix")
    @classmethod
    def _normalize_prefix(cls, prefix: str) -> str:
        return quote(unquote(f"/{prefix.strip('/')}".rstrip("/")), safe="/@+:=,")

    @field_validator("trusted_proxies")
    @classmethod
    def _validate_networks(cls, proxies: str) -> str:
        for proxy in split_list(proxies):
            if proxy != "*":
                ip_network(proxy, strict=False)
        return proxies
