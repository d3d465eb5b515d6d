"""Puts annotations into an ELAN file. A tier there is replaced only if signcam knows all that it holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.annotations import Annotation
from signcam.sessions.formats.elan.document import OWN_TYPE, Document
from signcam.sessions.formats.elan.editor import Editor
from signcam.sessions.formats.table_writing import AnnotatedVideo
from signcam.sessions.formats.tiers import Interval, meaning_of


def add_suggestions(document: Document, video: AnnotatedVideo) -> None:
    """In place of signcam's earlier ones. A tier of them that someone has corrected stays, beside the new one."""
    editor = Editor(document)
    _remove_own(document, editor, {"suggested"})
    lanes = _lanes(video, {})
    for name, annotations in (lanes or {"suggested": []}).items():
        _add(editor, name, annotations, video)
    editor.close()


def merge(document: Document, video: AnnotatedVideo, imported: Mapping[str, list[Interval]]) -> None:
    """Labels and suggestions. `imported` has the tiers of the file that the session's labels came from."""
    editor = Editor(document)
    _remove_own(document, editor, {"confirmed", "rejected", "suggested"})
    standard = FINGERSPELLING, f"not {FINGERSPELLING}"
    lanes: dict[str, list[Annotation]] = {_known_as(name, imported): [] for name in standard}
    lanes |= {} if "suggested" in document.tiers else {"suggested": []}
    lanes |= {name: [] for name in imported if name in document.tiers and not _is_suggested(document, name)}
    for name, annotations in (lanes | _lanes(video, imported)).items():
        spans = sorted(map(_interval, annotations))
        if name not in document.tiers or any(each.status == "suggested" for each in annotations):
            _add(editor, name, annotations, video)
        elif spans != sorted(document.spans[name]) and (
            editor.is_as_written(name) or spans != sorted(imported.get(name, []))
        ):
            known = editor.is_as_written(name) or document.spans[name] == imported.get(name)
            if known and not document.is_locked(name):
                first, *others = _layers(annotations)
                editor.change(name, list(map(_interval, first)))
                annotations = [each for layer in others for each in layer]
            if annotations:
                _add(editor, name, annotations, video)
    editor.close()


def _remove_own(document: Document, editor: Editor, statuses: set[str]) -> None:
    for name, tier in list(document.tiers.items()):
        meaning = meaning_of(name, True) if tier.get("LINGUISTIC_TYPE_REF") == OWN_TYPE else None
        if meaning and meaning.status in statuses and editor.is_as_written(name):
            editor.remove(name)


def _is_suggested(document: Document, name: str) -> bool:
    """Such a tier, and the confidences under it, never became labels."""
    name = document.tiers[name].get("PARENT_REF", name)
    meaning = meaning_of(name, name in document.tiers and document.tiers[name].get("LINGUISTIC_TYPE_REF") == OWN_TYPE)
    return meaning is not None and meaning.status == "suggested"


def _lanes(video: AnnotatedVideo, imported: Mapping[str, list[Interval]]) -> dict[str, list[Annotation]]:
    """By the name of their tier in the file. It ends in `@N` for all but the main person, or the tier's own."""
    owners = Counter(
        (each.kind, each.person) for each in video.annotations if each.kind in imported and not meaning_of(each.kind)
    )
    owner = {kind: person for (kind, person), _ in reversed(owners.most_common())}
    lanes: dict[tuple[str, int], list[Annotation]] = defaultdict(list)
    for each in video.annotations:
        lanes[each.kind, each.person].append(each)
    return {
        _known_as(kind if person == owner.get(kind, video.main) else f"{kind}@{person}", imported): lanes[kind, person]
        for kind, person in sorted(lanes, key=lambda lane: (lane[1] != video.main, lane[1]))
    }


def _known_as(name: str, imported: Iterable[str]) -> str:
    """The user's `Fingerspelling` is signcam's `fingerspelling`."""
    if name in imported or not meaning_of(name):
        return name
    return next((each for each in imported if each.strip().casefold() == name.casefold()), name)


def _add(editor: Editor, name: str, annotations: Sequence[Annotation], video: AnnotatedVideo) -> None:
    person = annotations[0].person if annotations else video.main
    participant = video.names.get(person) or f"Person {person}" * (person != video.main)
    for layer in _layers(annotations):
        confidences = [each.confidence for each in layer if each.confidence is not None]
        editor.add(name, participant, list(map(_interval, layer)), confidences)


def _layers(annotations: Iterable[Annotation]) -> list[list[Annotation]]:
    """Spans on a tier may not overlap, so those that do go on further tiers."""
    layers: list[list[Annotation]] = [[]]
    for each in sorted(annotations, key=lambda each: each[:2]):
        free = next((layer for layer in layers if not layer or layer[-1].end <= each.start), None)
        if free is None:
            layers.append(free := [])
        free.append(each)
    return layers


def _interval(annotation: Annotation) -> Interval:
    return Interval(annotation.start, annotation.end, annotation.value)
