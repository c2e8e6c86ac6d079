"""What pcgkit adds to each sample of a worker, beside a plain Python driver, and `exec:` beside `run:`."""

import json
import shlex
import subprocess
from pathlib import Path

from .job import Goal, Job, Peer
from .program import command, timed
from .timing import ROOT, Work, in_python

SAMPLES = 100_000
PEER_SHARE = 10
MOST_SECONDS_EACH = 20e-6


def echo(side: int) -> list[str]:
    """The command of a worker that sends levels of this side, or one metric for 0."""
    if not Path("echo").exists():
        subprocess.run(["rustc", "-O", "--edition", "2024", "-o", "echo", ROOT / "benches/echo/worker.rs"], check=True)
    return ["./echo", str(side)]


def driving(command: list[str]) -> Work:
    """The usual loop: write a request, wait for its reply, and measure the density."""

    def drive() -> None:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as worker:
            assert worker.stdin and worker.stdout
            worker.stdout.readline()
            for index in range(SAMPLES // PEER_SHARE):
                worker.stdin.write(json.dumps({"id": index, "seed": index, "params": {"fill": 0.5}}) + "\n")
                reply = json.loads(worker.stdout.readline())
                sum(row.count("#") for row in reply.get("rows", []))

    return drive


def measure(source: str, samples: int) -> str:
    return f"measure {shlex.quote(source)} --samples {samples} --metric density --format csv --strict"


def example(source: str, samples: int) -> str:
    return f"{measure(source, samples)} --config {shlex.quote(str(ROOT / 'examples' / 'python'))}"


def echo_job(name: str, reply: str, side: int) -> Job:
    return Job(
        name,
        f"**100,000** samples of a worker that only echoes {reply}",
        command(lambda scale: measure(f"exec:{shlex.join(echo(side))}", SAMPLES * scale)),
        Peer("A Python loop, from a tenth", lambda _: in_python(driving, echo(side)).times(PEER_SHARE)),
        (Goal(seconds=MOST_SECONDS_EACH * SAMPLES),),
    )


JOBS = [
    echo_job("worker-metric", "a metric", 0),
    echo_job("worker-level", "a level of 40 x 40", 40),
    Job(
        "worker-python",
        "**1,000** samples of the Python example by `exec:`",
        command(lambda scale: example("mine", 1000 * scale)),
        Peer("The same by `run:`, from a twentieth", lambda _: timed(example("one-shot", 50), threads=1).times(20)),
    ),
]
