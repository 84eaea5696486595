"""Prints the licences of all that the frozen server carries: Python, its packages and the system's libraries."""

import ast
import json
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from freeze import EVERY_LINUX_HAS, WORK
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_SHARED_TEXT = re.compile(r"/usr/share/common-licenses/[\w.-]*\w")


def needed_by(name: str, extras: frozenset[str] = frozenset()) -> set[str]:
    found: set[str] = set()
    for requirement in map(Requirement, metadata.requires(name) or ()):
        marker = requirement.marker
        if marker is None or any(marker.evaluate({"extra": extra}) for extra in extras or {""}):
            found |= {canonicalize_name(requirement.name), *needed_by(requirement.name, frozenset(requirement.extras))}
    return found


def licence_of(package: metadata.Distribution) -> str:
    files = [path for path in package.files or () if _LICENCE_FILE.match(path.name) and "-info" in path.parts[0]]
    texts = [path.locate().read_text(encoding="utf-8", errors="replace") for path in files]
    return "\n".join(texts) or package.metadata.get("License-Expression") or package.metadata["License"]


def python_licence() -> str:
    files = [Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix)]
    return next((path.read_text(encoding="utf-8") for path in files if path.exists()), "PSF License Version 2")


def system_libraries() -> list[Path]:
    """Those that PyInstaller copied from outside Python and its packages."""
    (collected,) = ast.literal_eval((WORK / "stilltrue" / "COLLECT-00.toc").read_text(encoding="utf-8"))
    sources = (Path(source) for name, source, kind in collected if kind == "BINARY" and name not in EVERY_LINUX_HAS)
    return [path for path in sources if "site-packages" not in path.parts and "python" not in path.name.lower()]


def copyright_file(library: Path) -> Path | None:
    """conda, Debian and Ubuntu keep one for each package."""
    for record in Path(sys.prefix, "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        if library in (Path(sys.prefix, file) for file in package["files"]):
            files = sorted(Path(package["extracted_package_dir"], "info", "licenses").rglob("*"))
            return next((path for path in files if path.is_file()), None)
    if not shutil.which("dpkg-query"):
        return None
    found = subprocess.run(["dpkg-query", "--search", f"*/{library.name}"], capture_output=True, text=True, check=False)
    files = (Path("/usr/share/doc", line.partition(":")[0], "copyright") for line in found.stdout.splitlines())
    return next((path for path in files if path.is_file()), None)


def system_licences() -> list[tuple[str, str]]:
    libraries: dict[Path | None, list[str]] = {}
    for library in system_libraries():
        file = copyright_file(library)
        libraries.setdefault(file and file.resolve(), []).append(library.name)
    sections = [(", ".join(names), file.read_text(encoding="utf-8")) for file, names in libraries.items() if file]
    cited = sorted({Path(path) for _, text in sections for path in _SHARED_TEXT.findall(text)})
    sections += [(str(path), path.read_text(encoding="utf-8")) for path in cited if path.is_file()]
    if unknown := ", ".join(libraries.get(None, ())):
        print(f"This machine has no licence text for {unknown}. See NOTICES.md.", file=sys.stderr)
        sections.append((unknown, "See “Licenses and Acknowledgements for Incorporated Software” in Python's manual."))
    return sections


if __name__ == "__main__":
    packages = [metadata.distribution(name) for name in sorted(needed_by("stilltrue") | {"pyinstaller"})]
    sections = [("Python", python_licence()), *((f"{each.name} {each.version}", licence_of(each)) for each in packages)]
    sections += system_licences()
    sys.stdout.buffer.write("".join(f"\n==== {title} ====\n\n{text}\n" for title, text in sections).encode())
