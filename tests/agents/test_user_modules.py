"""Which of the modules that an agent imports are its user's own."""

import sys

import cloudpickle

from arena_agents import files_behind
from arena_agents._loading.user_modules import load_object


def test_packages_installed_under_the_working_folder_are_not_the_users(tmp_path, monkeypatch):
    """As with `pip install --user`, and a bot in the home folder."""
    (packages := tmp_path / ".local").mkdir()
    (packages / "home_library.py").write_text("SIZE = 1")
    (tmp_path / "home_sizes.py").write_text("SIZE = 2")
    (tmp_path / "home_bot.py").write_text("import home_library\nfrom home_sizes import SIZE")
    monkeypatch.setattr("site.USER_SITE", str(packages))
    monkeypatch.setattr(sys, "path", [*sys.path, str(packages)])
    assert load_object("home_bot:SIZE", tmp_path) == 2
    sent = {name for name in cloudpickle.list_registry_pickle_by_value() if "home_" in name}
    assert sent == {file.stem for file in files_behind("home_bot:SIZE", tmp_path)}
    assert sent == {"home_bot", "home_sizes"}
