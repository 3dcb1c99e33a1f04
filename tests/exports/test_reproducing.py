import json
import runpy
from pathlib import Path

import pytest

import recsys_core as rc
from recsys_core.data import Rules
from recsys_core.data.splits import SplitPlan
from recsys_core.evaluation import Goal
from recsys_core.evaluation.recipe import Recipe
from recsys_core.exports.script import script_text
from recsys_core.exports.settings_file import Origin, SavedRun, read_settings, settings_bytes
from tests.exports.files import as_csv, ratings_data, ratings_frame, run_of

VERSION_1 = (Path(__file__).parent / "settings_version_1.json").read_bytes()
VISITS = b"a;b;stars\nann;x;5\nann;y;0\nbob;x;1\nbob;y;3\ncy;y;4\n"


def test_a_version_1_file_still_opens_and_knows_its_data():
    saved = read_settings(VERSION_1)
    settings = {"factors": 8, "epochs": 15, "learning_rate": 0.01, "regularization": 0.05}
    assert saved.name == "Eight tastes"
    assert saved.recipe == Recipe("biased_mf", settings, 7, SplitPlan("random", 0.25, 0.1, 3), Goal(4.0))
    assert rc.read(VISITS, **saved.origin.reading).fingerprint == saved.origin.fingerprint


@pytest.mark.parametrize("name", rc.ALGORITHMS)
def test_a_settings_file_holds_every_setting(name):
    data = ratings_data()
    recipe = Recipe.of(run_of(Recipe(name, seed=2, goal=Goal(2.0, True, Rules(["0|1"], ["a b"]))), data))
    saved = SavedRun('M*A*S*H "é"\n', Origin(data.fingerprint, None, "a.csv", "b.csv", data.receipt.choices), recipe)
    assert read_settings(settings_bytes(saved)) == saved
    assert recipe.settings.keys() == rc.ALGORITHMS[name].declared().keys()


def changed(**entries):
    return json.dumps(json.loads(VERSION_1) | entries).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (b"\x80\x04\x95", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (changed(name="\ud800"), "not valid JSON"),
        (b" " * 300_000, "under 200 kB"),
        (b"[1]", "not a Tastemap settings file"),
        (changed(version=3), "format version 3"),
        (changed(name=None), "“name”"),
        (changed(algorithm="magic"), "algorithm must be one of"),
        (changed(settings={"factors": 10**9}), "factors must be"),
        (changed(settings={"factors": float("nan")}), "factors must be"),
        (changed(settings={"preset": "x"}), "no setting preset"),
        (changed(seed=-1), "seed must be"),
        (changed(liked=float("inf")), "liked is out of range"),
        (changed(split={"method": "random", "test": 0.9, "validation": 0.1, "seed": 0}), "test share"),
        (changed(data={"fingerprint": "a", "sample": "../x", "reading": {}}), "sample must be one of"),
        (changed(data={"fingerprint": "a", "reading": {"names": "other.csv"}}), "no reading option"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_settings_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(rc.DataError, match=cause):
        read_settings(content)


def run_script(saved):
    Path("run.py").write_text(script_text(saved), "utf-8")
    return runpy.run_path("run.py")


@pytest.mark.parametrize("name", rc.ALGORITHMS)
def test_the_script_gets_the_same_figures(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    file, column = "it's {été}.csv", 'who\'s """ \\ {x}'
    Path(file).write_bytes(as_csv(ratings_frame().rename(columns={"user": column})))
    data = rc.read(file, user=column, min_per_item=20)
    run = run_of(
        Recipe(name, seed=5, plan=SplitPlan(test=0.3, seed=2), goal=Goal(4.0, rules=Rules(["001"], ["film 9"]))), data
    )
    origin = Origin(data.fingerprint, file=file, reading=data.receipt.choices)
    figures = run_script(SavedRun('"""\nraise SystemExit', origin, Recipe.of(run)))["figures"]
    assert {measure: figures[measure] for measure in run.result.summary} == pytest.approx(run.result.summary)
    assert capsys.readouterr().out.startswith(str(run.verdict))


def test_the_script_runs_on_a_sample_too_small_to_split_and_notices_other_data(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run = run_of(Recipe("mf"), rc.load_sample("tutorial"))
    figures = run_script(SavedRun("MF", Origin("0" * 16, "tutorial"), Recipe.of(run)))["figures"]
    assert figures["rmse"] == pytest.approx(run.result.summary["rmse"])
    assert "This is not the data" in capsys.readouterr().out
