"""The script at a fixed place that agents' settings name. The program moves with each release of the extension."""

import os
import re
import shlex
import sys
import sysconfig
from pathlib import Path

from stilltrue.connect.files import Change, Purpose, read, shown
from stilltrue.connect.receipts import data_folder
from stilltrue.text.errors import StilltrueError

_EXTENSION = re.compile(r"(.+\.stilltrue-)\d.*")
_ABOUT = "Written by `stilltrue connect`. It runs Stilltrue, and does nothing once that is uninstalled."

_SH = """\
#!/bin/sh
# {about}
program={program}
[ -x "$program" ] && exec "$program" "$@"
exit 0
"""
_SH_IN_EXTENSION = """\
#!/bin/sh
# {about}
extensions={extensions}
# The editor lists there the releases that it has replaced or uninstalled, and not yet deleted.
obsolete= program= newest=-1
[ -r "$extensions/.obsolete" ] && read -r obsolete < "$extensions/.obsolete"
for folder in "$extensions"/{prefix}*; do
  case $obsolete in *"\\"${{folder##*/}}\\""*) continue ;; esac
  IFS=.- read -r major minor patch _ <<END
${{folder#"$extensions"/{prefix}}}
END
  case $major$minor$patch in *[!0-9]*) continue ;; esac
  release=$(((major * 100000 + minor) * 100000 + patch))
  [ -x "$folder"/{inside} ] && [ "$release" -gt "$newest" ] && program="$folder"/{inside} newest=$release
done
[ -n "$program" ] && exec "$program" "$@"
exit 0
"""
_CMD = """\
@echo off
rem {about}
chcp 65001 >nul <nul
if not exist "{program}" exit /b 0
"{program}" %*
"""
_CMD_IN_EXTENSION = """\
@echo off
rem {about}
chcp 65001 >nul <nul
setlocal
set "program="
set newest=-1
for /d %%f in ("{extensions}\\{prefix}*") do (
  findstr /l /c:"%%~nxf" "{extensions}\\.obsolete" >nul 2>nul || if exist "%%f\\{inside}" call :weigh "%%~nxf"
)
if not defined program exit /b 0
"%program%" %*
exit /b
:weigh
set "name=%~1"
set release=0
for /f "tokens=1-3 delims=.-" %%a in ("%name:*{prefix}=%") do set /a "release=(%%a*1000+%%b)*1000+%%c"
if %release% gtr %newest% set "newest=%release%" & set "program={extensions}\\%name%\\{inside}"
exit /b 0
"""


def path() -> Path:
    return data_folder() / "bin" / ("stilltrue.cmd" if sys.platform == "win32" else "stilltrue")


def change() -> Change | None:
    target, name = Path(os.path.realpath(path())), shown(path())
    before, text = read(target, name), script(_program())
    return None if before.text == text else Change(name, target, before, text, Purpose.LAUNCHER, 0o755)


def script(program: Path) -> str:
    on_windows = sys.platform == "win32"
    template, words = _CMD if on_windows else _SH, {"program": str(program)}
    folder = program.parent.parent
    if release := _EXTENSION.fullmatch(folder.name):
        template = _CMD_IN_EXTENSION if on_windows else _SH_IN_EXTENSION
        words = {"extensions": str(folder.parent), "prefix": release[1], "inside": str(program.relative_to(folder))}
    quoted = {key: word.replace("%", "%%") if on_windows else shlex.quote(word) for key, word in words.items()}
    return template.format(about=_ABOUT, **quoted).replace("\n", os.linesep)


def _program() -> Path:
    if getattr(sys, "frozen", False):
        return Path(sys.executable)
    name = "stilltrue.exe" if sys.platform == "win32" else "stilltrue"
    # The second is for an install under `pip --user`.
    for program in (Path(sysconfig.get_path("scripts"), name), Path(sys.argv[0]).absolute().with_name(name)):
        if program.is_file():
            return program
    raise StilltrueError("There is no `stilltrue` program for an agent to run. Install the package first.")
