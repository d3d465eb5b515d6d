from dataclasses import replace

import numpy as np
import pytest
from invented import clip_of
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from spelled import LABELS, QUICK, demo_clip, demo_observations

from signcam.core.errors import SigncamError
from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.metrics import assess
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import CLASSIC, personal
from signcam.segmenters.segmenter import segment
from signcam.segmenters.tiers.spans import runs_of
from signcam.segmenters.training import train
from signcam.segmenters.training.adaptation import adapt
from signcam.segmenters.training.augment import Take
from signcam.segmenters.training.self_training import SelfTraining, SurestFrames, WholeSpans, self_train
from signcam.segmenters.training.splits import split, unlabelled_takes

TIER = Model.load().tiers["fingerspelling"]


def labelled(*stretches):
    return replace(demo_clip(), stretches=stretches)


def test_time_outside_the_stretches_is_unlabelled_and_uncertain_time_is_left_out():
    clip = labelled(Stretch(0, 1, False), Stretch(0.5, 0.667, True), Stretch(2, 3, None))
    assert runs_of(clip.targets > 0).tolist() == [[15, 20]]
    assert runs_of(clip.targets < 0).tolist() == [[0, 15], [20, 30]]
    assert runs_of(clip.unlabelled).tolist() == [[30, 60], [90, 360]]


@pytest.mark.parametrize("recipe", [QUICK, CLASSIC], ids=["default", "classic"])
def test_learns_from_labelled_and_unlabelled_clips(recipe):
    steps = []
    model = train([demo_clip(), labelled()], recipe, steps.append)
    assert assess(model, [demo_clip()]).frame_f1 > 0.7
    assert sum(member.weight for member in model.tiers["fingerspelling"].members) == pytest.approx(1)
    assert len(steps) > 2 and steps == sorted(steps) and steps[-1] == 1


def test_any_estimator_serves_any_view_and_a_seed_fixes_the_result():
    recipe = replace(QUICK, estimators={"movement": DecisionTreeClassifier(max_depth=4, random_state=0)}, draws=60)
    first, second = (assess(train([demo_clip(), labelled()], recipe), [demo_clip()]) for _ in range(2))
    assert first == second and first.frame_f1 > 0.7


@pytest.mark.parametrize(
    ("stretches", "advice"),
    [
        ((), "at least 2 spans of fingerspelling .* and at least 2 seconds"),
        (LABELS[:2], r"at least 2 spans of fingerspelling \(found 1\),"),
        (LABELS[1:], "label at least 2 seconds that are not fingerspelling"),
    ],
)
def test_too_few_labels_get_advice(stretches, advice):
    with pytest.raises(SigncamError, match=advice):
        train([labelled(*stretches)])


def test_adapting_needs_one_span_and_spoils_nothing_with_it():
    with pytest.raises(SigncamError, match="at least 1 span of fingerspelling"):
        adapt(Model.load(), [labelled(LABELS[0])], QUICK)
    adapted = adapt(Model.load(), [labelled(Stretch(0, 4, False), LABELS[1])], recipe=QUICK)
    assert assess(adapted, [demo_clip()]).span_f1 == 1


def test_a_confident_frame_vouches_for_its_whole_span():
    values = np.array([-1, -0.3, 0.9, -0.2, 0.1, -1, 0.2, 0.2, 0.2, -1, -0.1, -1, 0.9, -1])
    assert WholeSpans().choose(values, np.arange(14) / 4).tolist() == [-1, 1, 1, 1, 1, -1, 0, 0, 0, -1, -1, -1, 0, -1]


def test_a_run_is_not_joined_across_a_gap():
    values, times = np.array([0.9, 0.9, 0.9, -0.1, -0.1, -0.1]), np.array([0, 0.05, 0.1, 5.1, 5.15, 5.2])
    assert WholeSpans().choose(values, times).tolist() == [0, 0, 0, -1, -1, -1]


def test_a_tier_of_the_users_own_is_learned_where_no_hand_is_in_view():
    tilted = [
        replace(seen, head=replace(seen.head, roll=20.0 * (int(seen.time) % 3 == 1)), hands=(), contour=None)
        for seen in demo_observations()
    ]
    clip = Clip.of(tilted, [Stretch(second, second + 1, second % 3 == 1) for second in range(12)])
    taught = replace(clip, frames=clip.frames[:180])
    model = adapt(Model.load(), [taught], replace(personal("tilt"), draws=200))
    assert assess(model, [replace(clip, frames=clip.frames[180:])], "tilt").frame_f1 > 0.9
    assert model.tiers["fingerspelling"] is TIER


def test_one_odd_validation_span_silences_no_view():
    model = train([labelled(*LABELS[:2], Stretch(6.6, 8.4, None), Stretch(11.0, 11.6, True))], QUICK)
    assert all(member.weight for member in model.tiers["fingerspelling"].members if "curvature" not in member.view)


def test_no_useful_view_is_an_error():
    with pytest.raises(SigncamError, match="No view beats chance"):
        train([demo_clip()], replace(CLASSIC, estimators={"curvature": DummyClassifier()}))


def test_validation_takes_whole_spans_and_shares_no_label_with_training():
    clip = demo_clip()
    (training,), (validation,) = split([Take(clip.frames, clip.targets)])
    assert (training.targets + validation.targets == clip.targets).all()
    assert not (training.targets * validation.targets).any()
    assert [runs_of(take.targets > 0).tolist() for take in (training, validation)] == [[[30, 72]], [[198, 252]]]


def test_self_training_adds_the_surest_free_frames_of_each_clip_and_retrains_after_each():
    model, clip, lessons = Model.load(), labelled(Stretch(0, 5, False)), []

    def learn(takes):
        lessons.append(takes)
        return TIER

    assert (
        len(list(self_train(TIER, unlabelled_takes([clip, clip], TIER), learn, SelfTraining(SurestFrames(8, 5)))))
        == len(lessons)
        == 2
    )
    targets, values = lessons[0][0].targets, np.array([score.value for score in segment(model, clip.frames)[0]])
    assert not targets[:150].any()
    assert sorted(values[targets > 0]) == sorted(values[150:])[-8:]
    assert sorted(values[targets < 0]) == sorted(values[150:][clip.frames["seen"][150:]])[:5]


def test_self_training_invents_no_spelling_in_a_clip_that_has_none():
    lessons, clip = [], replace(demo_clip(), frames=demo_clip().frames[90:180], stretches=())
    list(self_train(TIER, unlabelled_takes([clip], TIER), lessons.append, SelfTraining()))
    assert lessons[0][0].targets.sum() == -8 and lessons[0][0].targets.max() == 0


def test_adapting_learns_a_signer_whom_the_model_gets_wrong():
    """This signer's hand hangs low, with its fingers down."""
    frames = demo_clip().frames.copy()
    wrists = frames["hands"][:, :, :1]
    frames["hands"] = (frames["hands"] - wrists) * (1, -1, -1) + wrists + (0.8, 1.0, 0)
    shipped, clip = Model.load(), replace(demo_clip(), frames=frames)
    adapted = adapt(shipped, [clip], recipe=QUICK)
    assert assess(adapted, [clip]).frame_f1 > max(assess(shipped, [clip]).frame_f1 + 0.1, 0.6)
    assert assess(adapted, [demo_clip()]).frame_f1 > 0.8


@pytest.mark.parametrize(
    "learn", [train, lambda clips, recipe: adapt(Model.load(), clips, recipe)], ids=["new", "adapted"]
)
def test_self_training_teaches_one_view_what_the_others_know(learn):
    """The unlabelled signer moves like the labelled one, with outlines that say nothing until they are learned."""
    frames = demo_clip().frames.copy()
    frames["curvature"] = np.roll(frames["curvature"], 50, 1)
    other = replace(demo_clip(), frames=frames)
    recipe = replace(QUICK, estimators={"curvature": KNeighborsClassifier(1)}, draws=0, reader_share=0.9)

    def by_curvature(*clips):
        tier = learn([demo_clip(), *clips], recipe).tiers["fingerspelling"]
        member = [each for each in tier.members if each.view == "curvature"][-1]
        return assess(Model.of(replace(tier, members=(replace(member, weight=1.0),))), [other]).frame_f1

    assert by_curvature(replace(other, stretches=())) > max(by_curvature() + 0.15, 0.8)


def test_the_reader_votes_only_where_it_suits_the_labels():
    def share(*stretches):
        members = train([labelled(*stretches)], replace(QUICK, draws=60)).tiers["fingerspelling"].members
        return sum(member.weight for member in members if member.view == "letters")

    assert share(*LABELS) == QUICK.reader_share > 0
    assert share(Stretch(0, 12, False), Stretch(3, 5, True), Stretch(9, 11, True)) == 0


def test_adapting_teaches_the_reader_only_if_words_are_confirmed(monkeypatch):
    monkeypatch.setattr("signcam.segmenters.training.letters.adaptation.fit", lambda network, *_: network)
    recipe = replace(QUICK, draws=60)
    assert adapt(Model.load(), [demo_clip()], recipe).reader is None
    assert adapt(Model.load(), [clip_of(["WOLF", "BUS", "OK"])], recipe).reader.about["adapted_to_words"] == 3
