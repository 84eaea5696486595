"""Gemfile and gemspec, as far as they are literal."""

import re

from stilltrue.repo.manifests.ecosystems import Ecosystem
from stilltrue.repo.manifests.model import Dependency, Manifest, Runtime, group_at
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.text.document import Document

_VERSIONS = r"""["'](?P<version>[\d<>=~!][^"'\n]*(?:["'],[ \t]*["'][\d<>=~!][^"'\n]*)*)["']"""
_GEM = re.compile(
    rf"""^[ \t]*(?P<call>gem|\w+\.add_\w*dependency)[ \t(]*["'](?P<name>[\w.-]+)["'](?:,[ \t]*{_VERSIONS})?
         (?P<options>[^#\n]*)""",
    re.M | re.VERBOSE,
)
_RUBY = re.compile(rf"^[ \t]*(?:\w+\.)?(?P<key>ruby|required_ruby_version)[ \t(=]*{_VERSIONS}", re.M)
_GROUP = re.compile(r"^(?P<indent>[ \t]*)group\b(?P<names>.*)\n(?:(?!(?P=indent)end\b).*\n)*", re.M)
_DEV = re.compile(r"development|\btest\b")


def read_gemfile(document: Document) -> Manifest:
    manifest = Manifest(document, Ecosystem.GEM)
    dev_groups = [group.span() for group in _GROUP.finditer(document.text) if _DEV.search(group["names"])]
    for found in _GEM.finditer(document.text):
        in_group = any(start <= found.start() < end for start, end in dev_groups)
        manifest.dependencies.append(
            Dependency(
                Ecosystem.GEM,
                found["name"],
                group_at(document, found, "name"),
                _requirement(found),
                group_at(document, found, "version") if found["version"] else None,
                dev=in_group or bool(_DEV.search(found["call"] + found["options"])),
                local="path:" in found["options"],
            )
        )
    for found in _RUBY.finditer(document.text):
        key, version = group_at(document, found, "key"), group_at(document, found, "version")
        manifest.runtimes.append(Runtime("ruby", key, _requirement(found), version, pinned=version.text[0].isdigit()))
    return manifest


def _requirement(found: re.Match[str]) -> Requirement:
    return Requirement(re.sub("[\"']", "", found["version"] or ""))
