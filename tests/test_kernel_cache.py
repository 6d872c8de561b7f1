import subprocess
import sys

import numpy as np

FILES = {
    "__init__.py": "",
    "inner.py": """\
import pathlib, numpy
from arena_envs.kernels import kernel
TABLE = numpy.load(pathlib.Path(__file__).with_name("table.npy"))
@kernel
def inner(): return TABLE[0] + 1
""",
    "outer.py": """\
from arena_envs.kernels import kernel
from arena_sample.inner import inner
@kernel
def outer(): return inner()
""",
}


def test_a_change_in_a_called_file_or_in_its_table_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))
    (package := tmp_path / "arena_sample").mkdir()
    for name, text in FILES.items():
        (package / name).write_text(text)

    def result(table):
        np.save(package / "table.npy", [table])
        script = "from arena_sample.outer import outer; print(outer())"
        return int(subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path))

    assert (result(10), result(20)) == (11, 21)
    (package / "inner.py").write_text(FILES["inner.py"].replace("+ 1", "+ 2"))
    assert result(20) == 22
    assert any((tmp_path / "cache").iterdir())
