import pytest

from signcam.core.errors import SigncamError
from signcam.segmenters.clips import Stretch
from signcam.sessions.corpus import read_corpus

INDEX = """file,signer,label,start_s,end_s
a.mp4,Ana,sign,0,1.5
a.mp4,Ana,fingerspelling,1.5,2
a.mp4,Ana,uncertain,2,3
b.mp4,Bo,unlabelled,,
"""


def read(folder, text):
    for name in ("a.mp4", "b.mp4"):
        (folder / name).touch()
    (folder / "index.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_corpus(folder)


@pytest.mark.parametrize(
    "text",
    [
        INDEX,
        "\ufeff" + INDEX.replace("\n", "\r\n"),
        INDEX.replace(",", ";").replace("1.5", "1,5"),
        INDEX.replace(",", "\t"),
        INDEX.replace(",", " , "),
        "My corpus\n\n" + INDEX.replace("\n", "\n,,,,\n"),
        INDEX.replace("file,signer", "File,SIGNER").replace("start_s", "Start S").replace("sign,", "Sign,"),
    ],
)
def test_reads_an_index_however_it_was_saved(tmp_path, text):
    first, second = read(tmp_path, text)
    assert (first.video, first.signer, first.labelled) == (tmp_path / "a.mp4", "Ana", True)
    assert first.stretches == [Stretch(0, 1.5, False), Stretch(1.5, 2, True), Stretch(2, 3, None)]
    assert (second.name, second.stretches, second.labelled) == ("b.mp4", [], False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header"),
        (INDEX.splitlines()[0], "lists no videos"),
        (INDEX.replace("uncertain", "maybe"), "Line 4 .* 'maybe'; use fingerspelling"),
        (INDEX.replace("b.mp4", "c.mp4"), "Line 5 .* 'c.mp4', which is not a file"),
        (INDEX.replace("Ana,unc", "Bo,unc"), "second signer"),
        (INDEX.replace("1.5,2", "2,1.5"), "not after its start"),
        (INDEX.replace("1.5,2", "nan,2"), "'nan' where a number of seconds belongs"),
        (INDEX.replace("1.5", "1,5"), "more cells than headings"),
        (INDEX.replace("sign,0,1.5", "sign,0,1.9"), "a.mp4 .* both fingerspelling and not at 1.5 s"),
        (INDEX.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_faulty_index_gets_a_message_that_names_the_cause(tmp_path, text, message):
    with pytest.raises(SigncamError, match=message):
        read(tmp_path, text)
