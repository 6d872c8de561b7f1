import json

import pytest

import arena as api
from arena.experiment.bundled import bundled_experiments

CLEAN = "name: café\nhands: 1000\nagents:\n  owl: {type: conservative}\n  no: {type: random}\n"
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "bad.yaml: the file is empty"),
        ("- random", "bad.yaml:1: the file should hold keys"),
        ("hands: 5", "agents: name at least one"),
        ("agents: [random]\nhnads: 5", "bad.yaml:2: hnads: unknown key; did you mean 'hands'?"),
        ("agents:\n- random\n- agressive", "bad.yaml:3: agents.agressive: unknown agent"),
        ("agents: {a: {type: optimist}}", "did you mean 'optimistic'?"),
        ("agents: [AGGRESSIVE]", "did you mean 'aggressive'?"),
        ("agents: {a: {tpye: random}}", "did you mean 'type"),
        ("agents:\n  a:\n    type: random\n    raise_sise: 2", ":4: agents.a.raise_sise: unknown"),
        ("agents: [random]\ntable: {seats: 11}", ":2: table.seats: should be less than"),
        ("agents: [random]\ntable: {seat: 3}", "did you mean 'seats'?"),
        ("agents: [random]\ntable: {blinds: [4, 2]}", "small blind 4 is above"),
        ("agents: [random]\nseats: 6", ":2: seats: it belongs under `table`"),
        ("agents: {a: my_bots.Tight}", "write your own as module:Class"),
        ("agents: {a: ppo/agent.npz}", "{type: trained, path: ppo/agent.npz}"),
        ("agents: {no: random}\nmatchups: [[no, no]]", ":2: matchups.0: a name such as no"),
        ('agents: {"\\ud83e": random}', "bad.yaml:1: cannot read"),
        ("agents: [random]\nhands: yes", "should be a number"),
        ("agents: [random]\nhands: 1e13", "hands: should be less than"),
        ("agents: [random]\nmatchups: round-robbin", "did you mean 'round-robin'?"),
        ("agents: [random]\nmatchups: [[random, randon]]", "did you mean 'random'?"),
        ("agents: [random]\nmatchups: [[random]]", "for a table of 2 seats"),
        ("agents: [random]\nmatchups: {pool: {player: 9}}", "did you mean 'players'?"),
        ("agents: [random]\nduplicate: true\ntable: {carry_over: true}", "stacks carry over"),
        ("agents: {a: {type: random, raise_size: {sweep: 1}}}", "a sweep is a list"),
        ("agents: {a: {type: 'nowhere:Bot'}}", "no module 'nowhere'"),
        ("agents: [random]\nseed: 1\nseed: 2", "bad.yaml:3: the key 'seed' comes twice"),
        ("agents:\n\t- random", "bad.yaml:2: YAML does not allow a tab"),
        ("agents: [random", "bad.yaml:1"),
        ("agents: !!python/object/apply:print [hello]", "could not determine a constructor"),
        ("agents: &self [*self]", "an alias refers to"),
        ("agents: " + "[" * 5000, "nested deeper"),
        (BOMB, "more than the limit"),
        ("#" * 300_000, "larger than the limit"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_gets_one_line_that_says_where_and_why(arena, tmp_path, text, expected):
    (tmp_path / "bad.yaml").write_text(text)
    outcome = arena("run", tmp_path / "bad.yaml", "--out", tmp_path / "out")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert expected in outcome.err
    assert not (tmp_path / "out").exists()


def test_a_file_written_as_json_keeps_its_names(tmp_path):
    (tmp_path / "duel.yaml").write_text(json.dumps({"agents": {"🦉": "random", "b": "random"}}))
    assert api.run(tmp_path / "duel.yaml", hands=5).results["player"].tolist() == ["🦉", "b"]


def test_the_saved_experiment_plays_again_whatever_the_names(tmp_path):
    names = ["1e5", "a\xa0b", "no", "\ufffd"]
    experiment = {"name": "2E3", "agents": dict.fromkeys(names, "random"), "hands": 5}
    first = api.run(experiment | {"matchups": [names[:2], names[2:]]}, tmp_path / "run")
    again = api.run(tmp_path / "run" / "experiment.yaml")
    assert again.name == "2E3" and again.results.equals(first.results)
    assert again.results["player"].tolist() == names


def test_a_missing_file_gets_the_nearest_name(arena):
    assert "did you mean 'demo'?" in arena("run", "demoo").err


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(" ", "\xa0").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        ("---\n\n" + CLEAN.replace("1000", "1e3")).encode(),
        CLEAN.replace("1000", "01_000").encode(),
        CLEAN.encode() + "# déjà vu".encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_result(tmp_path, saved):
    (tmp_path / "clean.yaml").write_bytes(CLEAN.encode())
    (tmp_path / "saved.yaml").write_bytes(saved)
    clean, other = (api.run(tmp_path / f"{name}.yaml") for name in ("clean", "saved"))
    assert (other.name, other.rows["results"]) == ("café", clean.rows["results"])


@pytest.mark.parametrize(
    "name",
    [name for name, path in bundled_experiments().items() if "train:" not in path.read_text()],
)
def test_each_bundled_experiment_runs_by_name(name):
    assert api.run(name, hands=5).hands >= 5
