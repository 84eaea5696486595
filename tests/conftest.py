import gc
import os
import sys
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")
gc.set_threshold(100_000)  # as the program has it

KEPT_VARIABLES = {"PATH", "LANG", "LC_ALL", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "COMSPEC", "PATHEXT", "PYTHONPATH"}


@pytest.fixture(autouse=True, scope="session")
def _empty_environment(tmp_path_factory):
    """No test sees the real home folder, or a variable that leads to an agent's files."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name not in KEPT_VARIABLES and not name.startswith(("PYTEST_", "STILLTRUE_TEST_", "WINE")):
                patch.delenv(name)
        _move_home(patch, home)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("STILLTRUE_DEBUG", "1")
        patch.setenv("CI", "1")  # so a command leaves no worker behind
        patch.setenv("TZ", "UTC")  # notes are dated by the local calendar
        if hasattr(time, "tzset"):
            time.tzset()
        yield


@pytest.fixture(scope="session")
def _homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def home(_empty_environment, _homes, monkeypatch):
    """A home folder of the test's own."""
    folder = Path(tempfile.mkdtemp(dir=_homes))  # mktemp would list every earlier test's folders
    _move_home(monkeypatch, folder)
    return folder


def _move_home(patch, folder):
    for name in ("HOME", "USERPROFILE"):
        patch.setenv(name, str(folder))
    if sys.platform == "win32":
        patch.setenv("APPDATA", str(folder / "AppData/Roaming"))
        # platformdirs asks Windows itself, unless it has the second.
        for name in ("LOCALAPPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(name, str(folder / "AppData/Local"))
