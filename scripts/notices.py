"""Prints the licences of Python and of the packages that the frozen server carries."""

import re
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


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


if __name__ == "__main__":
    packages = [metadata.distribution(name) for name in sorted(needed_by("stilltrue") | {"pyinstaller"})]
    sections = [("Python", python_licence()), *((f"{each.name} {each.version}", licence_of(each)) for each in packages)]
    sys.stdout.buffer.write("".join(f"\n==== {title} ====\n\n{text}\n" for title, text in sections).encode())
