"""The records of live classes and assignments, in one SQLite file. A write is on disk when it returns."""

import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, NamedTuple

from eigencut.analysis.errors import EigencutError
from eigencut.components.classroom.slides import Answer, Slide
from eigencut.server.jobs.outcomes import log
from eigencut.server.settings import MEGABYTE, Settings
from eigencut.server.storage.store import (
    DATABASE_NAME,
    DAY_SECONDS,
    StorageError,
    convert_write_errors,
    hash_token,
)

SCHEMA_VERSION = 1
MAX_CLASS_COUNT = 10_000
CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # without 0, 1, I, L and O, which are confusable
_CODE_LENGTH = 8
_PAGE_BYTES = 4096
_ANSWER_KEY = "class_id = ? AND question = ? AND student_id = ?"
_UPSERT_ANSWER = """
INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (class_id, question, student_id) DO UPDATE
SET value = excluded.value, label = excluded.label, score = excluded.score
WHERE value != excluded.value OR score IS NULL
"""
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS classes (
    id TEXT PRIMARY KEY, code TEXT UNIQUE, secret_sha256 TEXT NOT NULL, title TEXT NOT NULL,
    created REAL NOT NULL, deadline REAL, revision INTEGER NOT NULL DEFAULT 0,
    question INTEGER, is_open INTEGER NOT NULL DEFAULT 0, lecturer_link TEXT NOT NULL DEFAULT '{{}}'
);
CREATE TABLE IF NOT EXISTS slides (
    class_id TEXT REFERENCES classes ON DELETE CASCADE, number INTEGER, slide TEXT NOT NULL,
    PRIMARY KEY (class_id, number)
);
CREATE TABLE IF NOT EXISTS students (
    class_id TEXT REFERENCES classes ON DELETE CASCADE, id TEXT, name TEXT NOT NULL, seed INTEGER NOT NULL,
    PRIMARY KEY (class_id, id)
);
CREATE TABLE IF NOT EXISTS answers (
    class_id TEXT REFERENCES classes ON DELETE CASCADE, question INTEGER, student_id TEXT,
    value TEXT NOT NULL, label TEXT NOT NULL, score REAL,
    PRIMARY KEY (class_id, question, student_id)
) WITHOUT ROWID;
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


class ClassRecord(NamedTuple):
    """An assignment has a `deadline`. A live class has a `code`, and its current `question`, if any."""

    id: str
    code: str | None
    secret_sha256: str
    title: str
    created: float
    deadline: float | None
    revision: int  # counts the updates
    question: int | None
    is_open: bool

    def accepts_answers(self, question: int) -> bool:
        if self.deadline is not None:
            return time.time() < self.deadline
        return bool(self.is_open) and question == self.question


class Student(NamedTuple):
    id: str  # a hash of the class's id and the student's token
    name: str  # empty in a live class
    seed: int


class ClassDatabase:
    """One connection, which is opened when it is first needed, and is used by one thread at a time."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._path = settings.data_dir / DATABASE_NAME
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    def _connect(self) -> sqlite3.Connection:
        with convert_write_errors("data"):
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            if not self._path.exists():  # closing a descriptor of an open database would release its locks
                self._path.touch(0o600)
        connection = sqlite3.connect(self._path, timeout=20, autocommit=True, check_same_thread=False)
        [(version,)] = connection.execute("PRAGMA user_version")
        if version > SCHEMA_VERSION:
            connection.close()
            raise EigencutError("A later release of Eigencut stored these classes. Upgrade the server.")
        page_count = int(self._settings.quota_megabytes * MEGABYTE / _PAGE_BYTES)
        connection.executescript(
            "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            f"PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; {'' if version else _SCHEMA}"
            f"PRAGMA max_page_count = {max(page_count, 1)};"
        )
        return connection

    def _execute(self, sql: str, *parameters: object) -> list[Any]:
        with self._lock:
            try:
                self._connection = self._connection or self._connect()
                return self._connection.execute(sql, parameters).fetchall()
            except sqlite3.Error as error:
                log.error(cause := f"The server cannot use its class records ({error}).")
                raise StorageError(f"{cause} Tell whoever runs it.") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock:
            self._execute("BEGIN IMMEDIATE")
            try:
                yield
                self._execute("COMMIT")
            finally:
                if self._connection and self._connection.in_transaction:
                    self._execute("ROLLBACK")

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()

    def _get_expiry_cutoff(self) -> float:
        days = self._settings.retention_days
        return 0 if days is None else time.time() - days * DAY_SECONDS

    def find_class(self, value: str, column: str = "id") -> ClassRecord | None:
        if not (self._connection or self._path.exists()):
            return None
        sql = f"SELECT {', '.join(ClassRecord._fields)} FROM classes WHERE {column} = ? AND created > ?"
        return next(map(ClassRecord._make, self._execute(sql, value, self._get_expiry_cutoff())), None)

    def create_class(self, title: str, secret: str, deadline: float | None) -> str:
        """Return the new id. Call it in a transaction."""
        if self._execute("SELECT count(*) FROM classes")[0][0] >= MAX_CLASS_COUNT:
            raise StorageError(f"This server holds its limit of {MAX_CLASS_COUNT:,} classes. Delete one.")
        id, code = secrets.token_urlsafe(16), None
        while deadline is None and (not code or self._execute("SELECT 1 FROM classes WHERE code = ?", code)):
            code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(_CODE_LENGTH))
            code = f"{code[:4]}-{code[4:]}"
        sql = "INSERT INTO classes (id, code, secret_sha256, title, created, deadline) VALUES (?,?,?,?,?,?)"
        self._execute(sql, id, code, hash_token(secret), title, time.time(), deadline)
        return id

    def update_class(self, id: str, **columns: object) -> None:
        assignments = "".join(f", {column} = ?" for column in columns)
        self._execute(
            f"UPDATE classes SET revision = revision + 1{assignments} WHERE id = ?", *columns.values(), id
        )

    def read_lecturer_link(self, id: str) -> dict[str, str]:
        rows = self._execute("SELECT lecturer_link FROM classes WHERE id = ?", id)
        return json.loads(rows[0][0]) if rows else {}

    def delete_class(self, id: str) -> None:
        self._delete_classes("id = ?", id)

    def remove_expired(self) -> None:
        if self._settings.retention_days and self._path.exists():
            self._delete_classes("created <= ?", self._get_expiry_cutoff())

    def _delete_classes(self, condition: str, value: object) -> None:
        if self._execute(f"DELETE FROM classes WHERE {condition} RETURNING id", value):
            self._execute("PRAGMA wal_checkpoint(TRUNCATE)")  # or the log would keep the deleted rows

    def save_slide(self, id: str, number: int, slide: Slide) -> None:
        self._execute("INSERT OR REPLACE INTO slides VALUES (?, ?, ?)", id, number, json.dumps(asdict(slide)))

    def find_slide(self, id: str, number: int) -> Slide | None:
        rows = self._execute("SELECT slide FROM slides WHERE class_id = ? AND number = ?", id, number)
        return Slide(**json.loads(rows[0][0])) if rows else None

    def list_slides(self, id: str) -> list[Slide]:
        """Those that are numbered from 1, in order."""
        rows = self._execute("SELECT slide FROM slides WHERE class_id = ? AND number > 0 ORDER BY number", id)
        return [Slide(**json.loads(text)) for (text,) in rows]

    def count_slides(self, id: str) -> int:
        """Of those that are numbered from 1."""
        return self._execute("SELECT count(*) FROM slides WHERE class_id = ? AND number > 0", id)[0][0]

    def add_student(self, id: str, student: Student) -> None:
        self._execute("INSERT OR IGNORE INTO students VALUES (?, ?, ?, ?)", id, *student)

    def list_students(self, id: str) -> list[Student]:
        """An assignment's roster."""
        sql = "SELECT id, name, seed FROM students WHERE class_id = ? AND name != '' ORDER BY rowid"
        return [*map(Student._make, self._execute(sql, id))]

    def count_students(self, id: str) -> int:
        return self._execute("SELECT count(*) FROM students WHERE class_id = ?", id)[0][0]

    def find_student(self, id: str, student_id: str) -> Student | None:
        rows = self._execute(
            "SELECT id, name, seed FROM students WHERE class_id = ? AND id = ?", id, student_id
        )
        return next(map(Student._make, rows), None)

    def save_answer(self, id: str, question: int, student_id: str, answer: Answer | None) -> None:
        """Replace the student's answer, but keep the score of an equal one. None removes it."""
        key = id, question, student_id
        if answer:
            self._execute(_UPSERT_ANSWER, *key, *answer)
        else:
            self._execute(f"DELETE FROM answers WHERE {_ANSWER_KEY}", *key)

    def save_scores(self, id: str, scores: Mapping[tuple[int, str, str], float]) -> None:
        """By question, student id and value. An answer that has been changed meanwhile stays ungraded."""
        sql = f"UPDATE answers SET score = ? WHERE {_ANSWER_KEY} AND value = ?"
        with self.transaction():
            for key, score in scores.items():
                self._execute(sql, score, id, *key)

    def find_answer(self, id: str, question: int, student_id: str) -> Answer | None:
        sql = f"SELECT value, label, score FROM answers WHERE {_ANSWER_KEY}"
        return next(map(Answer._make, self._execute(sql, id, question, student_id)), None)

    def count_answers(self, id: str, question: int) -> int:
        return self._execute(
            "SELECT count(*) FROM answers WHERE class_id = ? AND question = ?", id, question
        )[0][0]

    def read_answers(self, id: str, question: int) -> dict[str, Answer]:
        """By student id. They are fetched as one row, since `sqlite3` releases the GIL for each."""
        sql = "SELECT json_group_object(student_id, json_array(value, label, score)) FROM answers"
        [(text,)] = self._execute(f"{sql} WHERE class_id = ? AND question = ?", id, question)
        return {student_id: Answer(*fields) for student_id, fields in json.loads(text).items()}
