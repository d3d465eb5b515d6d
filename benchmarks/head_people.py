"""Who is who: the dialogues, an inset, cuts and dissolves between signers, crossings, and hands taken for faces."""

import csv
from collections import Counter
from itertools import islice, permutations

import cv2
import numpy as np
from head_footage import parser, print_header, print_row

from signcam.media.decoding import read_frames
from signcam.trackers.head import PeopleTracker

FPS = 15
SCENE, HEAD_PIXELS, HEAD_AT = (480, 360), 60, (240, 110)
SIGNERS = [
    "bench/signing-720p.mp4",
    "signing/how2sign/h2s_-d5dN54tH2E_0-1-rgb_front.mp4",
    "signing/dpan_words/a.mp4",
    "signing/dpan_words/careful.mp4",
    "signing/spelled_animals/alligator.mp4",
    "signing/student_spelling/ARE.mp4",
    *(f"more_signing/intel_signs/{sign}.mp4" for sign in ("again", "bird", "book", "eat", "hungry")),
]


def run(pictures, tracker=None, start=0):
    tracker = tracker or PeopleTracker()
    return [tracker.update(image, index / FPS) for index, image in enumerate(pictures, start)]


def pictures_of(path, seconds):
    """At FPS, played back and forth if the clip is short."""
    frames = list(islice(read_frames(path), round(60 * seconds)))
    times = np.array([frame.time for frame in frames])
    pictures = [frames[np.abs(times - time).argmin()].image for time in np.arange(times[0], times[-1], 1 / FPS)]
    return ((pictures + pictures[::-1]) * 9)[: round(seconds * FPS)]


def portraits(path, seconds=5):
    """Every signer's head gets the same size and place, so that only their looks tell them apart."""
    pictures = pictures_of(path, seconds)
    box = run(pictures[:1])[0][1].box
    zoom = HEAD_PIXELS / box.width
    matrix = np.c_[np.eye(2), HEAD_AT - box.centre * zoom]
    small = (cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA) for image in pictures)
    return [cv2.warpAffine(image, matrix, SCENE, borderMode=cv2.BORDER_REPLICATE) for image in small]


def dialogues(data):
    print_header("Clip", "Frames with both people", "Numbers")
    for path in sorted((data / "dialogues").glob("*.mp4")):
        tracker = PeopleTracker()
        seen = [tracker.update(frame.image, frame.time) for frame in read_frames(path)]
        print_row(path.stem, f"{np.mean([len(heads) == 2 for heads in seen]):.1%}", len(set().union(*seen)))


def insets(data):
    """The signer, a fortieth of the picture wide, over David. Each inset is away for 12 s, or the whole shot is."""
    signer, behind = pictures_of(data / SIGNERS[0], 6), pictures_of(data / "heads/David/video.mp4", 18)
    other = pictures_of(data / "heads/Sail/video.mp4", 12)
    print_header("Picture", "Corner", "Away", "Found after", "Back after", "Frames followed", "Numbers at the inset")
    for height, right, low, cut in (
        (720, 1, 1, 0),
        (720, 0, 0, 1),
        (720, 1, 0, 1),
        (720, 0, 1, 0),
        (1080, 1, 1, 1),
        (1080, 0, 0, 0),
    ):
        size = height * 16 // 9, height
        across, down = height * 280 // 720, height * 252 // 720
        x, y = right * (size[0] - across), low * (height - down)
        tracker, numbers = PeopleTracker(), []
        for index in range(18 * FPS):
            away = 3 * FPS <= index < 15 * FPS
            image = cv2.resize(other[index - 3 * FPS] if away and cut else behind[index], size)
            if not away:
                inset = signer[index % (12 * FPS)][:, 240:1040]
                image[y : y + down, x : x + across] = cv2.resize(inset, (across, down), interpolation=cv2.INTER_AREA)
            heads = tracker.update(image, index / FPS)
            there = [
                n
                for n, head in heads.items()
                if 0 < head.box.centre[0] - x < across
                and 0 < head.box.centre[1] - y < down / 2
                and head.box.width < across / 4
            ]
            numbers += [] if away else [there[0] if there else 0]
        found = np.array(numbers) > 0
        waits = (f"{np.argmax(part) / FPS:.1f} s" for part in np.split(found, 2))
        corner = ("top", "bottom")[low] + (" left", " right")[right]
        print_row(
            f"{height}p",
            corner,
            "the shot" if cut else "the inset",
            *waits,
            f"{found.mean():.0%}",
            len(set(numbers) - {0}),
        )


def cuts(data):
    """One signer, another in the same place, and the first again. The last five share a room.

    After a cut the old number must never show; after a dissolve it has 1.3 s in which to go.
    """
    signers = [portraits(data / name) for name in SIGNERS]
    pairs = [*permutations(signers[:6], 2), *permutations(signers[6:], 2)]
    print_header("Change of shot", "Pairs", "The second gets a new number", "The first gets theirs back")
    for title, fading in ("Cut", 0), ("Dissolve of 0.7 s", 10):
        new = back = 0
        for one, other in pairs:
            fade = [cv2.addWeighted(one[20 + n], 1 - n / fading, other[n], n / fading, 0) for n in range(fading)]
            seen = run(one[:20] + fade + other[fading : fading + 20] + one[40:55])
            new += not any(1 in heads for heads in seen[-16 if fading else 20 : -15]) and bool(seen[-16])
            back += list(seen[-1]) == [1]
        print_row(title, len(pairs), new, back)


def crossings(data):
    signers = [portraits(data / name) for name in SIGNERS[:1] + SIGNERS[3:7]]
    shape = cv2.ellipse(np.zeros(SCENE[::-1], np.uint8), (240, 100), (44, 58), 0, 0, 360, 255, cv2.FILLED)
    cv2.ellipse(shape, (240, 310), (85, 160), 0, 0, 360, 255, cv2.FILLED)
    right = 0
    for one, other in permutations(signers, 2):
        pictures = []
        for index, (image, walker) in enumerate(zip(one, other, strict=True)):
            matrix = np.array([[1, 0, np.interp(index, (10, 60), (-330, 170))], [0, 1, 8]])
            pictures.append(
                cv2.copyTo(*(cv2.warpAffine(layer, matrix, SCENE) for layer in (walker, shape)), image.copy())
            )
        last = run(pictures)[-1]
        right += list(last) == [1, 2] and last[1].box.centre[0] < 320 < last[2].box.centre[0]
    print_header("What", "Measured")
    print_row("Crossings after which both have their numbers", f"{right} of {len(signers) * (len(signers) - 1)}")


def hands(data):
    """Every second labelled clip. Each shows one person, or only a hand."""
    counts, seconds = Counter(), 0.0
    for folder in "signing", "more_signing":
        with (data / folder / "index.csv").open() as index:
            names = sorted({row["file"] for row in csv.DictReader(index) if row["label"] != "unlabelled"})
        for name in names[::2]:
            tracker, numbers = PeopleTracker(), set()
            for frame in read_frames(data / folder / name):
                numbers |= set(tracker.update(frame.image, frame.time))
            counts[len(numbers)] += 1
            seconds += frame.time
            if len(numbers) != 1:
                print(f"{name}: {len(numbers)} numbers")
    print_header("Clips", "Minutes", "With exactly one number")
    print_row(counts.total(), round(seconds / 60), counts[1])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (dialogues, insets, cuts, crossings, hands)}
    arguments = parser(__doc__)
    arguments.add_argument("parts", nargs="+", choices=parts)
    options = arguments.parse_args()
    for part in options.parts:
        parts[part](options.data)
