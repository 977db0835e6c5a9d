"""Log lines that cannot be written, and work that is stuck or cancelled from outside."""

import asyncio
import os
from types import SimpleNamespace

import pytest

from tapete_runtime import jobs
from tapete_runtime.batching import Batcher
from tapete_runtime.config.log_output import MOST_KEPT_BYTES, LogOutput
from tapete_runtime.jobs import Job
from testkit.harness import tapete


def test_a_blocked_pipe_gets_the_first_lines_later_and_the_rest_are_counted():
    reading, writing = os.pipe()
    lines = [f"{number:01023}\n" for number in range(3 * MOST_KEPT_BYTES // 1024)]
    with open(reading, "rb", buffering=0) as reader, open(writing, "w") as stream:
        output, read = LogOutput(stream), b""
        for line in lines:
            output.write(line)
        while not (lost := output.catch_up()):
            read += reader.read(2**16)
        stream.close()
        read += reader.read()
    assert len(read) >= MOST_KEPT_BYTES
    assert read.decode() == "".join(lines[:-lost])


@pytest.mark.parametrize("mishap", ["full", "no reader", "closed"])
def test_a_line_that_cannot_be_written_is_kept(mishap, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe, open("/dev/full", "w") as full, (tmp_path / "log").open("w") as file:
        output = LogOutput(full if mishap == "full" else pipe)
        if mishap == "closed":
            pipe.close()
        output.write("the cause\n")
        output.flush()
        output.stream = file
        assert output.catch_up() == 0
    assert (tmp_path / "log").read_text() == "the cause\n"


async def test_a_job_that_is_stuck_is_cancelled_and_is_a_problem_until_a_run_ends():
    is_free = asyncio.Event()
    job = Job("wallet", 0, is_free.wait, longest=0.001)
    await job.run_once()
    assert job.problem == "The job wait is stuck."
    is_free.set()
    await job.run_once()
    assert job.problem == ""


async def test_a_long_run_is_not_stuck_while_it_gets_on_with_its_store(sqlite_store, monkeypatch):
    """As when leaderboards are rebuilt, or tables are opened without a break."""
    loop, problems = asyncio.get_running_loop(), []
    clock = SimpleNamespace(now=1.0, monotonic=lambda: clock.now)

    async def rebuild():
        _, limit = jobs._runs[asyncio.current_task()]
        for _ in range(3):
            began = loop.time()
            async with db.write():
                pass
            assert limit.when() >= began + 90
            clock.now += 60
            problems.append(job.problem)
        clock.now += 60
        problems.append(job.problem)

    async with tapete(sqlite_store, services=["wallet"]) as system:
        db, job = system.server.runtimes["wallet"].db, Job("wallet", 0, rebuild)
        with monkeypatch.context() as patch:
            patch.setattr(jobs, "time", clock)
            await job.run_once()
    assert problems == ["", "", "", "The job rebuild is stuck."]


async def test_a_batch_whose_call_is_cancelled_fails_alone():
    async def run(items):
        if items == ["cancelled"]:
            raise asyncio.CancelledError
        return items

    batcher = Batcher("items", run, largest=1)
    first, second = await asyncio.gather(*map(batcher.submit, ["cancelled", "next"]), return_exceptions=True)
    assert (type(first), second) == (RuntimeError, "next")
