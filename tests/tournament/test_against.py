import pytest

import arena as api
from arena.experiment.against import enter_opponents, tables_against
from arena.experiment.naming import enter_agent


def test_opponents_are_split_at_the_commas_outside_brackets():
    opponents = enter_opponents("fish, {type: conservative, raise_size: 1},shark")
    assert [each.name for each in opponents] == ["fish", "conservative(raise_size=1)", "shark"]
    tables = tables_against(enter_agent("rock"), opponents, 3)
    assert [each.name for each in tables[2]] == ["rock", "shark", "shark"]


@pytest.mark.parametrize("package", ["", "pack"])
def test_two_versions_of_a_file_each_import_their_own_neighbours(tmp_path, package):
    classes = []
    for version in (1, 2):
        folder = tmp_path / f"v{version}.0" / package
        folder.mkdir(parents=True)
        if package:
            (folder / "__init__.py").touch()
        (folder / "versioned_size.py").write_text(f"SIZE = {version}")
        source = f"{package}.versioned_size".lstrip(".")
        (folder / "versioned.py").write_text(
            f"from {source} import SIZE\nclass Bot:\n    size = SIZE\n    def act(self, view): ..."
        )
        classes.append(enter_agent(f"{folder}/versioned.py:Bot").blueprint.player_class)
    assert [each.size for each in classes] == [1, 2]


@pytest.mark.parametrize(
    ("against", "message"),
    [
        ("", "name the opponents"),
        ("fish,", "name the opponents"),
        ("fish,fish", "fish is listed twice"),
        ("shrak", "did you mean 'shark'"),
        ("./old/bot.py:Bot", "there is no file ./old/bot.py"),
        ("{type: fish", "this is not YAML"),
        ("{vpip: 0.3}", "need a `type`"),
        ("{type: fish, vpipp: 0.3}", "vpipp: unknown key"),
        ("{type: fish, vpip: {sweep: [0.3, 0.4]}}", "a sweep is several agents"),
    ],
)
def test_bad_opponents_are_refused(against, message):
    with pytest.raises(api.InputError, match=message):
        enter_opponents(against)
