import numba
import pytest

from arena_envs.cores import usable_cores


@pytest.mark.parametrize(
    ("quota", "cores"),
    [(None, 8), ("max 100000\n", 8), ("150000 100000\n", 2), ("6400000 100000\n", 8)],
)
def test_a_container_may_allow_fewer_cores_than_the_machine_has(
    tmp_path, monkeypatch, quota, cores
):
    monkeypatch.setattr(numba.config, "NUMBA_DEFAULT_NUM_THREADS", 8)
    monkeypatch.setattr("arena_envs.cores._CONTAINER_QUOTA", tmp_path / "cpu.max")
    if quota:
        (tmp_path / "cpu.max").write_text(quota)
    assert usable_cores() == cores
