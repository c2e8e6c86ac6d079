"""What pcgkit adds to each sample of a worker, beside a plain Python driver, and `exec:` beside `run:`."""

import json
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from timing import ROOT, pcgkit

SAMPLES = 200_000
PEER_SAMPLES = 20_000


def drive(command: list[str]) -> None:
    """The usual loop: write a request, wait for its reply, and measure the density."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as worker:
        assert worker.stdin and worker.stdout
        worker.stdout.readline()
        for index in range(PEER_SAMPLES):
            worker.stdin.write(json.dumps({"id": index, "seed": index, "params": {"fill": 0.5}}) + "\n")
            reply = json.loads(worker.stdout.readline())
            sum(row.count("#") for row in reply.get("rows", []))


def measure(source: str, samples: int, *more: str) -> tuple[float, float]:
    """Wall and CPU seconds for each sample on one thread. The CPU time includes the program's own."""
    options = ["--samples", str(samples), "--metric", "density", "--threads", "1", "--format", "csv", "--strict"]
    cost = pcgkit("measure", source, *options, *more, repeats=3)
    return cost.seconds / samples, cost.cpu_seconds / samples


def peer(command: list[str]) -> tuple[float, float]:
    """As `measure`, for the Python driver."""
    before = os.times()
    drive(command)
    after = os.times()
    return (after.elapsed - before.elapsed) / PEER_SAMPLES, (sum(after[:4]) - sum(before[:4])) / PEER_SAMPLES


def overhead(echo: Path) -> None:
    print("| Reply | pcgkit, CPU µs | Python driver, CPU µs | Ratio | pcgkit, wall µs | Python driver, wall µs |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, side in (("One metric", 0), ("3 x 3 level", 3), ("40 x 40 level", 40)):
        command = [str(echo), str(side)]
        wall, cpu = (1e6 * seconds for seconds in measure(f"exec:{shlex.join(command)}", SAMPLES))
        peer_wall, peer_cpu = (1e6 * seconds for seconds in min(peer(command) for _ in range(3)))
        print(f"| {name} | {cpu:.1f} | {peer_cpu:.1f} | {peer_cpu / cpu:.1f}x | {wall:.1f} | {peer_wall:.1f} |")


def persistence() -> None:
    config = ("--config", str(ROOT / "examples" / "python"))
    (_, kept), (_, started) = measure("mine", 2000, *config), measure("one-shot", 50, *config)
    print(f"\nThe Python example: {kept * 1e3:.2f} ms of CPU a sample by exec:, {started * 1e3:.1f} ms by run:")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        echo = Path(folder) / "echo"
        subprocess.run(["rustc", "-O", "--edition", "2024", "-o", echo, ROOT / "benches/echo/worker.rs"], check=True)
        overhead(echo)
    persistence()


if __name__ == "__main__":
    main()
