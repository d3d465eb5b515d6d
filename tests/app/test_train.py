import json

import pytest
from click.testing import CliRunner
from footage import write_demo

from signcam.cli import cli
from signcam.segmenters.model import Model

SPANS = ((0, 1, "rest"), (1, 2.4, "fingerspelling"), (2.4, 6.6, "sign"), (6.6, 8.4, "fingerspelling"))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """One video under two signers' names, which the cache follows once."""
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "more").mkdir()
    (folder / "more" / "b.mp4").hardlink_to(write_demo(folder / "a.mp4", 8.4, 15, size=(640, 360)))
    videos = (("a.mp4", "Ana"), ("more/b.mp4", "Bo"))
    rows = [f"{name},{signer},{start},{end},{label}" for name, signer in videos for start, end, label in SPANS]
    (folder / "index.csv").write_text("\n".join(["file,signer,start_s,end_s,label", *rows]))
    return folder


def run(corpus, command, *options):
    shared = [corpus, "--cache", corpus / "cache", "--workers", 1]
    return CliRunner().invoke(cli, [*command.split(), *map(str, [*shared, *options])], catch_exceptions=False)


def test_trains_a_model_that_evaluate_scores_by_signer(corpus, tmp_path):
    out = tmp_path / "new" / "model.npz"
    trained = run(corpus, "train", "--out", out, "--only", "more", "--recipe", "classic")
    assert trained.exit_code == 0 and "| Bo " in trained.stdout and "Ana" not in trained.stdout
    assert [member.view for member in Model.load(out).tiers["fingerspelling"].members] == [
        "curvature",
        "curvature_change",
    ]
    figures = json.loads(run(corpus, "evaluate spelling", "--model", out, "--json").stdout)
    assert list(figures["signers"]) == ["Ana", "Bo"]
    assert figures["all"]["spans"] == 4 and figures["all"]["frame_f1"] > 0.6
    assert figures != json.loads(run(corpus, "evaluate spelling", "--json").stdout)


def test_unseen_never_trains_on_the_signer_that_it_scores(corpus):
    options = "--unseen", "--recipe", "classic", "--train-on", "Bo"
    assert "| Ana " in run(corpus, "evaluate spelling", *options, "--only", "Ana").stdout
    assert "With Bo left out: There are too few labels" in run(corpus, "evaluate spelling", *options).stderr


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        ("train", [], "--out FILE"),
        ("train", ["--out", __file__], "exists; add --force"),
        ("evaluate spelling", ["--only", "Cy"], "no signer or folder called 'Cy'"),
        ("evaluate spelling", ["--model", __file__], "is not a signcam model"),
    ],
)
def test_mistakes_get_one_sentence(corpus, command, options, message):
    result = run(corpus, command, *options)
    assert result.exit_code and message in result.stderr
