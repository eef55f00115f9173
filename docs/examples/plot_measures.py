"""Plots each flock's polarization. Usage: flocksong measure | python3 plot_measures.py PICTURE.png"""

import json
import sys
from collections import defaultdict

from matplotlib.figure import Figure

histories: dict[int, list[tuple[float, float]]] = defaultdict(list)
for line in sys.stdin:
    step = json.loads(line)
    for flock in step.get("flocks", []):
        if flock["state"] == "established":
            histories[flock["id"]].append((step["t"], flock["polarization"]))

figure = Figure(figsize=(9, 4), layout="tight")
axes = figure.subplots()
for history in histories.values():
    axes.plot(*zip(*history), linewidth=1)
axes.set(xlabel="seconds", ylabel="polarization", title=f"{len(histories)} flocks")
figure.savefig(sys.argv[1])
