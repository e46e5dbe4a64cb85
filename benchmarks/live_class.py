"""A live class of 300 on loopback, which `python -m benchmarks.classroom live [SECONDS]` runs.

Each simulated student makes the requests of assets/js/classroom/student.js, at the same interval.
"""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import orjson

from benchmarks.serving import PageClient, start_app

STUDENT_COUNT = 300
POLL_SECONDS = 0.8
STEP_SECONDS = 3
ANSWER_SECONDS = 5
TARGET_SECONDS = 1.5  # at the 95th percentile
LESSON, STEP_COUNT = "centrality", 10
NODE_COUNT = 34


class Student:
    def __init__(self, port: int, class_id: str, index: int) -> None:
        self.client, self.rng = PageClient(port), random.Random(index)
        self.credentials = {"id": class_id, "token": self.client.id}
        self.arrivals: list[tuple[float, str]] = []  # of finished screens: the time and the caption
        self.node, self.answer_time = str(self.rng.randrange(NODE_COUNT)), np.inf
        self.acknowledgment_seconds = np.inf

    def post(self, route: str, **content: Any) -> Any:
        return self.client.post_json(f"/api/classes/{route}", self.credentials | content)

    def send_answer(self) -> None:
        """One in ten sends it twice, as after a lost reply."""
        assert self.post("answer", question=1, value=self.node)["value"] == self.node
        self.acknowledgment_seconds, self.answer_time = time.perf_counter() - self.answer_time, np.inf
        if self.rng.random() < 0.1:
            self.post("answer", question=1, value=self.node)

    def follow_class(self, stop: threading.Event) -> None:
        tag, needs_receipt, due = "", False, time.perf_counter() + POLL_SECONDS * self.rng.random()
        while not stop.wait(max(0, min(due, self.answer_time) - time.perf_counter())):
            due = time.perf_counter() + POLL_SECONDS
            if time.perf_counter() >= self.answer_time:
                self.send_answer()
            elif needs_receipt:
                self.post("answer", question=1)
            screen = self.post("poll", tag=tag, cachedParts=self.client.part_keys)
            needs_receipt = bool(screen and screen["panel"]["question"])
            if screen:
                tag = screen["tag"]
                self.client.cache_parts(screen["reply"]["needs"])
                if not screen["isPending"]:
                    self.arrivals.append((time.perf_counter(), screen["panel"]["caption"]))

    def measure_delay(self, start: float, step: int) -> float:
        times = (when for when, caption in self.arrivals if when > start and caption.startswith(f"{step}/"))
        return next(times, np.inf) - start


def run_live_class(seconds: int) -> bool:
    """Change the step for `seconds`, and then ask a question. Return whether the targets are met."""
    steps = [1 + index % STEP_COUNT for index in range(1, max(seconds // STEP_SECONDS, 1) + 1)]
    with start_app({"EIGENCUT_WARM_UP": "0"}) as (port, server), ThreadPoolExecutor(STUDENT_COUNT) as pool:
        lecturer, stop, changes = PageClient(port), threading.Event(), []
        for step in {1, *steps}:  # a rehearsal, so that no kernel is compiled during the class
            lecturer.wait_for_screen({"lesson": LESSON, "step": step}, all_plots=True)
        credentials = lecturer.post_json("/api/classes/create", {"link": {"lesson": LESSON}})

        def send_command(**command: Any) -> Any:
            return lecturer.post_json("/api/classes/control", credentials | command)

        students = [Student(port, credentials["id"], index) for index in range(STUDENT_COUNT)]
        jobs = [pool.submit(student.follow_class, stop) for student in students]
        cpu_start, wall_start = sum(server.cpu_times()[:2]), time.perf_counter()
        try:
            time.sleep(STEP_SECONDS)
            for step in steps:
                changes.append((start := time.perf_counter(), step))
                send_command(link=(link := {"lesson": LESSON, "step": str(step)}))
                lecturer.wait_for_screen(link)
                time.sleep(max(0, start + STEP_SECONDS - time.perf_counter()))
            send_command(
                link={"graph": "karate"}, ask={"kind": "node", "prompt": "Which is the most central?"}
            )
            start = time.perf_counter() + POLL_SECONDS
            for student in students:
                student.answer_time = start + ANSWER_SECONDS * student.rng.random()
            time.sleep(POLL_SECONDS + ANSWER_SECONDS + TARGET_SECONDS)
            send_command(close=True)
        finally:
            stop.set()
        load = (sum(server.cpu_times()[:2]) - cpu_start) / (time.perf_counter() - wall_start)
        errors = [error for job in jobs if (error := job.exception())]
        grades = lecturer.post_body("/api/classes/results", orjson.dumps(credentials | {"table": "grades"}))
    counted = Counter(line.split(",")[3].strip('"') for line in grades.decode().splitlines()[1:])
    is_exact = counted == Counter(student.node for student in students)
    delays = [student.measure_delay(*change) for student in students for change in changes]
    median, p95, maximum = np.quantile(delays, [0.5, 0.95, 1], method="higher")
    acknowledgment = np.quantile(
        [student.acknowledgment_seconds for student in students], 0.95, method="higher"
    )
    print(f"{STUDENT_COUNT} students, {len(changes)} step changes, {len(errors)} errors", *errors[:3])
    print(f"step seen: median {median:.2f} s, p95 {p95:.2f} s (target {TARGET_SECONDS}), max {maximum:.2f} s")
    print(f"answers sent within {ANSWER_SECONDS} s: {counted.total()} counted, each exactly once: {is_exact}")
    print(f"answer acknowledged after: p95 {acknowledgment:.2f} s")
    print(f"the web process used {load:.0%} of a core")
    return is_exact and p95 <= TARGET_SECONDS and not errors
