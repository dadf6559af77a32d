"""Times the command beside a C loop on a 4000 x 4000 CSV: command.py COMMAND LOOP"""

import os
import random
import subprocess
import sys
import tempfile
import time

SIDE = 4000


def run(program: str, path: str) -> tuple[float, int]:
    """Its seconds, and its peak memory in bytes."""
    start = time.perf_counter()
    with subprocess.Popen([program, path], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{program} failed")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main(command: str, loop: str) -> None:
    cells, rng = [str(cell) for cell in range(-1000, 201)], random.Random(1)
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(",".join(rng.choices(cells, k=SIDE)) + "\n" for _ in range(SIDE))
        file.flush()
        turns = [(run(command, file.name), run(loop, file.name)) for _ in range(5)]
    (ours, memory), (theirs, _) = map(min, zip(*turns, strict=True))
    print(f"{ours:.2f} s, {theirs / ours:.1f} x the loop, {memory / SIDE**2:.1f} bytes a cell")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    main(sys.argv[1], sys.argv[2])
