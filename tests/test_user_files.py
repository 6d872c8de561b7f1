import random

import pytest

from arena.evolution.table_csv import read_table
from arena.util.user_files import read_yaml, yaml_text
from arena_envs import InputError

PIECES = [
    *"019_.eE+-:#'\"\\~=&*!|>%@`,[]{}? \t\n\r\0\x85\xa0\u2028\ufeff\ufffdé٣🦉",
    *("1e5", "0x1F", "0o7", "1:30", ".inf", ".nan", "2024-01-01", "no", "null", "<<", "---"),
    "word " * 20,
]


def test_the_dumper_is_the_loaders_inverse(tmp_path):
    rng = random.Random(0)
    texts = ["".join(rng.choices(PIECES, k=rng.randint(0, 4))) for _ in range(600)] + PIECES
    values = {
        "keys": dict.fromkeys(texts, 1),
        "flow": texts,
        "block": [*texts, []],
        "others": [1e5, 1e22, 1e-7, -0.5, float("inf"), 10, -8, 10**20, True, None],
    }
    (tmp_path / "file.yaml").write_text(yaml_text(values), encoding="utf-8")
    assert repr(read_yaml(tmp_path / "file.yaml", dict)) == repr(values)


@pytest.mark.parametrize("line", ["Mäx: 1", "a: [b, 'x # Mäx']"])
def test_yaml_that_is_not_utf8(tmp_path, line):
    (tmp_path / "file.yaml").write_text(f"# déjà vu\n{line}", encoding="cp1252")
    with pytest.raises(InputError, match=r"file\.yaml:2: this is not UTF-8"):
        read_yaml(tmp_path / "file.yaml", dict)


@pytest.mark.parametrize(
    ("text", "line"), [("n_Mäx,n_b,u_Möx,u_b\n1,1,1,-1", 2), (",a,b\na,0,1\nMöx,1,0", 4)]
)
def test_a_table_with_names_that_are_not_utf8(tmp_path, text, line):
    (tmp_path / "table.csv").write_text(f"Résultats\n{text}", encoding="cp1252")
    with pytest.raises(InputError, match=rf"table\.csv:{line}: this is not UTF-8"):
        read_table(tmp_path / "table.csv")


def test_a_tables_title_may_be_in_any_encoding(tmp_path):
    (tmp_path / "table.csv").write_text("Résultats\n,a,b\na,0,1\nb,1,0", encoding="cp1252")
    assert tuple(read_table(tmp_path / "table.csv").strategies) == ("a", "b")
