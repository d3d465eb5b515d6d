import json
from dataclasses import replace

from spelled import demo_observations

from signcam.analysis.results import Result, read_results
from signcam.analysis.scorer import Scorer
from signcam.segmenters.model import Model


def test_a_record_has_the_fixed_names_and_comes_back_the_same():
    seen = [replace(each, others=(replace(each, person=2),)) for each in demo_observations()[40:50]]
    line = list(Scorer(Model.load()).run(seen))[-1].to_line()
    record = json.loads(line)
    assert (record["person"], record["others"][0]["person"]) == (1, 2)
    assert record["others"][0].keys() >= {"head", "hands", "contour", "fingerspelling"}
    assert record["head"].keys() == {"box", "yaw", "pitch", "roll", "confidence", "gesture"}
    assert record["hands"][0].keys() == {"dominant", "side", "landmarks", "depth", "confidence", "measured"}
    assert len(record["contour"]["change"]) == 4 and all(record["contour"]["change"])
    assert Result.from_line(line).to_line() == line
    assert len(list(read_results([line[:-9], line, line.replace(b'"depth":[', b'"depth":[1,')]))) == 1
