"""From clips and handshapes to lessons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from numpy.random import Generator

from signcam.segmenters.clips import Clip
from signcam.segmenters.letters.language import Language
from signcam.segmenters.letters.reader import Reader
from signcam.segmenters.training.letters import alphabet
from signcam.segmenters.training.letters.footage import Footage
from signcam.segmenters.training.letters.lessons import Lessons, Mix
from signcam.segmenters.training.letters.mining import signed_shapes, spelled_shapes, words_in
from signcam.segmenters.training.letters.speller import Shapes


@dataclass(frozen=True)
class Sources:
    """How often an invented word takes its handshapes from the alphabet's joint angles, from the learners' pictures,
    from the letters of real words, and from signs. With `taught`, the alphabet lacks its fluent forms.
    """

    made: float = 0.5
    pictured: float = 0.2
    spelled: float = 0.2
    signed: float = 0.1
    taught: bool = False
    postures: int = 1500  # made for each letter
    mix: Mix = field(default_factory=Mix)

    def lessons(
        self,
        clips: Sequence[Clip],
        pictured: Mapping[str, Shapes],
        language: Language,
        teacher: Reader | None,
        rng: Generator,
    ) -> Lessons:
        """It takes a `teacher` to find the letters in the clips."""
        footage = {clip: Footage.of(clip) for clip in clips if clip.frames["seen"].any()}
        words = [word for clip, each in footage.items() for word in words_in(clip, each, teacher)]
        made = {name: alphabet.make(name, self.postures, rng, self.taught) for name in alphabet.FORMS}
        taught = {name: alphabet.make(name, self.postures // 3, rng, taught=True) for name in alphabet.FORMS}
        shapes = [(made, self.made), *_shared(list(pictured.values()), self.pictured)]
        signers = sorted({clip.signer for clip in footage})
        own_words = ([word for word in words if word.footage.signer == signer] for signer in signers)
        shapes += _shared([spelled_shapes(each) for each in own_words], self.spelled)
        if teacher and self.signed:
            own_clips = ([clip for clip in footage if clip.signer == signer] for signer in signers)
            shapes += _shared([signed_shapes(teacher, each) for each in own_clips], self.signed)
        return Lessons(shapes, taught, language.shares, list(footage.values()), words, rng, self.mix)


def _shared(sets: Sequence[Shapes], share: float) -> list[tuple[Shapes, float]]:
    """A signer counts for the root of what they have, up to some tens of hands a letter: more are more of the same."""
    sizes = [sum(min(len(postures), 60) ** 0.5 for postures in shapes.values()) for shapes in sets]
    return [(shapes, share * size / sum(sizes)) for shapes, size in zip(sets, sizes, strict=True) if size]
