"""Draws the benchmark's CSV output as a bar chart: chart.py RESULTS.csv PICTURE.png"""

import csv
import sys
from pathlib import Path

from matplotlib.figure import Figure


def main(source: str, picture: str) -> None:
    heading, *lines = Path(source).read_text().splitlines()
    cases = list(csv.DictReader(lines))[::-1]
    figure = Figure(figsize=(8, 0.25 * len(cases) + 1), layout="constrained")
    axes = figure.subplots()
    ratios = [float(case["x rolling row"]) for case in cases]
    axes.bar_label(axes.barh([case["case"] for case in cases], ratios), fmt="%.1f", padding=3)
    axes.axvline(1, color="black", linewidth=1)
    axes.margins(x=0.08, y=0.01)
    axes.set_xlabel("speed, as a multiple of the rolling row's on int32 cells")
    axes.set_title(heading.lstrip("# "))
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    main(sys.argv[1], sys.argv[2])
