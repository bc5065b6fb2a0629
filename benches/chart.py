"""Draws docs/speed.svg from the headline figures that the other benchmarks have left."""

import json

from common import HEADLINES, ROOT
from matplotlib import pyplot

figures = sorted(json.loads(HEADLINES.read_text()).items(), key=lambda it: it[1][1])
pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "fixed", "font.size": 10})
figure, axes = pyplot.subplots(figsize=(8, 0.34 * len(figures) + 0.8), layout="constrained")
bars = axes.barh([job for job, _ in figures], [ratio - 1 for _, (_, ratio) in figures], left=1)
labels = [f"{ratio:.{int(ratio < 10)}f}× {peer}" for _, (peer, ratio) in figures]
axes.bar_label(bars, labels, padding=4)
axes.set_xscale("log")
axes.set_xlim(1, 8 * figures[-1][1][1])
axes.xaxis.set_major_formatter("{x:g}×")
axes.set_xlabel("Speed, with the peer's as 1")
axes.spines[["top", "right"]].set_visible(False)
figure.savefig(ROOT / "docs" / "speed.svg", metadata={"Date": None, "Creator": None})
