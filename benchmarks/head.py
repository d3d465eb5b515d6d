"""The head tracker's accuracy beside its peers, started on the first box of each sequence."""

from dataclasses import astuple

from head_footage import (
    COPIES,
    HELD_OUT,
    TUNING,
    WEBCAM_LIKE,
    backwards,
    mean_overlap,
    mirrored,
    parser,
    part,
    print_header,
    print_row,
    rescaled,
    scores,
    sequences,
)
from head_peers import add_peers_option, trackers

from signcam.trackers.scores import mean_scores

GROUPS = {"All": None, "Tuning": TUNING, "Held out": HELD_OUT, "Webcam-like": WEBCAM_LIKE}


def compare(makers, clips):
    results = {name: scores(make, clips) for name, make in makers.items()}
    print_header("Dice", *results)
    for group, names in ({clip.name: [clip.name] for clip in clips} | GROUPS).items():
        print_row(group, *(mean_overlap(result, names) for result in results.values()))
    means = [astuple(mean_scores(list(result.values()))) for result in results.values()]
    print_row("OTB success, all", *(mean[1] for mean in means))
    print_row("OTB precision, all", *(mean[2] for mean in means))


def compare_copies(makers, clips):
    print_header("Copy", "Tracker", *GROUPS)
    for copy, alter in COPIES.items():
        for name in "signcam", "NanoTrack":
            result = scores(makers[name], map(alter, clips))
            print_row(copy, name, *(mean_overlap(result, names) for names in GROUPS.values()))


def compare_starts(makers, clips):
    """Biker is small and fast, and turns right round while half out of the picture."""
    (biker,) = (clip for clip in clips if clip.name == "Biker")
    back = backwards(biker)
    runs = [biker, mirrored(part(biker, 20)), part(biker, 40), rescaled(part(biker, 55), 1.5), part(biker, step=2)]
    runs += [mirrored(part(biker, 11, step=2)), back, mirrored(part(back, 21)), part(back, 41), part(back, step=2)]
    print_header("Biker, ten starts", "Mean", "Lowest")
    for name in "signcam", "NanoTrack":
        overlaps = [mean_overlap(scores(makers[name], [run])) for run in runs]
        print_row(name, sum(overlaps) / len(overlaps), min(overlaps))


if __name__ == "__main__":
    arguments = add_peers_option(parser(__doc__))
    arguments.add_argument("--copies", action="store_true", help="mirrored, reversed, rescaled and thinned copies")
    arguments.add_argument("--starts", action="store_true", help="Biker from ten starts")
    options = arguments.parse_args()
    job = compare_copies if options.copies else compare_starts if options.starts else compare
    job(trackers(options), sequences(options.data))
