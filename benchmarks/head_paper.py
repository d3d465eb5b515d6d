"""The paper's experiments, run with the classic settings. Each prints a table and draws a plot."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from head_footage import HELD_OUT, TUNING, mean_overlap, parser, part, print_header, print_row, scores, sequences
from head_peers import ParticleFilter
from matplotlib.figure import Figure
from scipy.spatial import KDTree
from threadpoolctl import threadpool_limits

from signcam.trackers.head import CLASSIC, HeadTracker
from signcam.trackers.head.filters import IntegralImage
from signcam.trackers.head.manifold import squared_distances
from signcam.trackers.head.model import shipped_model

WEIGHTS = (0, 0.01, 0.03, 0.1, 0.3, 1, 3)
RADII = (1, 2, 3, 5)
WINDOWS = 86_000  # as in the paper


def classic(**changes):
    return partial(HeadTracker, replace(CLASSIC, **changes))


def short_runs(make, clip):
    """S over runs of five seconds. Like the paper's ten runs, they keep one early loss from deciding the figure."""
    starts = range(0, max(len(clip.boxes) - 75, 1), 150)
    return np.mean([mean_overlap(scores(make, [part(clip, start, start + 150, 2)])) for start in starts])


def anchor(data, axes):
    bars(axes, sequences(data), {"No anchor": classic(manifold_weight=0), "Anchor": classic()})


def particles(data, axes):
    # The paper quotes 15 particles; 867 is the number of windows that the classic search tries.
    makers = {f"{count} particles": partial(ParticleFilter, count) for count in (15, 100, 867)}
    bars(axes, sequences(data), makers | {"Anchor": classic()})


def bars(axes, clips, makers):
    rows = {clip.name: [short_runs(make, clip) for make in makers.values()] for clip in clips}
    rows |= {"Held out": np.mean([rows[name] for name in HELD_OUT], axis=0), "All": np.mean([*rows.values()], axis=0)}
    print_header("S", *makers)
    for group, row in rows.items():
        print_row(group, *row)
    print_row("All, each in one run", *(mean_overlap(scores(make, clips)) for make in makers.values()))
    width = 0.8 / len(makers)
    for column, name in enumerate(makers):
        heights = [row[column] for row in rows.values()]
        axes.bar(np.arange(len(rows)) + (column + 0.5) * width - 0.4, heights, width, label=name)
    axes.set_xticks(range(len(rows)), rows, rotation=30)
    axes.set(ylabel="Overlap S", ylim=(0, 1))


def sweep(data, axes):
    clips = sequences(data, TUNING)
    print_header("Radius", *(f"α = {weight}" for weight in WEIGHTS))
    for radius in RADII:
        makers = [classic(manifold_weight=weight, radius_steps=radius) for weight in WEIGHTS]
        row = [np.mean([short_runs(make, clip) for clip in clips]) for make in makers]
        print_row(radius, *row)
        axes.plot([str(weight) for weight in WEIGHTS], row, marker="o", label=f"Radius {radius}")
    axes.set(xlabel="α", ylabel="Overlap S")


def neighbours(data, axes):
    """The distance from each window to the neighbourhood. Trees are rebuilt, since it changes with every frame."""
    model, random = shipped_model(), np.random.default_rng(0)
    image = sequences(data, ["David"])[0].frames()[200].image
    boxes = np.c_[random.uniform(0, (260, 170), (WINDOWS, 2)), np.tile((55, 66), (WINDOWS, 1))]
    windows = IntegralImage(image).responses(model.filters, boxes).astype(np.float32)
    searches = {
        "Linear (NumPy)": lambda points: squared_distances(windows, points).argmin(axis=1),
        "kd-tree (SciPy)": lambda points: KDTree(points).query(windows)[1],
        "Approximate kd-tree (SciPy, ε = 1)": lambda points: KDTree(points).query(windows, eps=1)[1],
        "Approximate (FLANN)": lambda points: flann(points, windows),
    }
    frontal = model.sparse.nearest_pose(np.zeros(2))
    sets = [model.sparse.points[model.sparse.neighbourhood(frontal, radius)] for radius in (1, 2, 3, 5, 20)]
    print_header("ms (share exact)", *(f"{len(points)} points" for points in sets))
    for name, search in searches.items():
        times = [min(cpu_ms(search, points) for _ in range(3)) for points in sets]
        exact = [np.mean(search(points) == searches["Linear (NumPy)"](points)) for points in sets]
        print_row(name, *(f"{ms:.0f} ({share:.0%})" for ms, share in zip(times, exact, strict=True)))
        axes.plot([len(points) for points in sets], times, marker="o", label=name)
    axes.set(xlabel="Points in the neighbourhood", ylabel=f"CPU ms for {WINDOWS:,} windows", ylim=0)


def flann(points, windows):
    return cv2.flann_Index(points, {"algorithm": 1, "trees": 1}).knnSearch(windows, 1, params={"checks": 8})[0][:, 0]


def cpu_ms(search, points):
    before = time.process_time()
    search(points)
    return (time.process_time() - before) * 1000


if __name__ == "__main__":
    experiments = {experiment.__name__: experiment for experiment in (anchor, sweep, neighbours, particles)}
    arguments = parser(__doc__)
    arguments.add_argument("experiment", choices=experiments)
    arguments.add_argument("--plots", type=Path, default=Path(__file__).parents[1] / "docs" / "images")
    options = arguments.parse_args()
    threadpool_limits(1)
    figure = Figure(figsize=(7, 3.2), layout="constrained")
    axes = figure.subplots()
    experiments[options.experiment](options.data, axes)
    axes.legend(frameon=False, ncols=2)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(options.plots / f"head-{options.experiment}.png", dpi=100)
