"""The targets of a Makefile and the recipes of a justfile."""

import re

from stilltrue.repo.manifests.model import Manifest, Script, group_at
from stilltrue.text.document import Document

_CONTINUATION = re.compile(r"\\\r?\n")
_MAKE_DEFINE = re.compile(r"^ *(?:(?:export|override) +)?define\b[\s\S]*?(?:^ *endef\b|\Z)", re.M)
_MAKE_RULE = re.compile(r"^(?!\t)(?P<targets>(?:\$\([^)\n]*\)|[^:=#\n])++)&?:(?!:{0,2}=)", re.M)
_MAKE_ADDS_MORE = re.compile(r"^ *(?:[-s]?include[ \t]|\$[({](?:eval|foreach|call)\b|\.DEFAULT[ \t]*:)", re.M)
_MAKE_NOT_A_RULE = re.compile(r" *(?:ifn?eq|ifn?def|else|export|vpath|\$\((?:error|warning|info|shell))[ \t(]")
_JUST_RECIPE = re.compile(
    r"""^(?:alias[ \t]+(?P<alias>[\w-]+)[ \t]*:=
         |@?(?P<recipe>[A-Za-z_][\w-]*+)(?:"[^"\n]*"|'[^'\n]*'|[^:"'\#\n])*+:(?!=))""",
    re.M | re.VERBOSE,
)
_JUST_ADDS_MORE = re.compile(r"^(?:import\??[ \t]+['\"]|mod\??[ \t]+[\w-]+(?![\w -]*:)|set[ \t]+fallback\b)", re.M)


def read_makefile(document: Document) -> Manifest:
    text = _MAKE_DEFINE.sub(_blank, _CONTINUATION.sub(_blank, document.text))
    manifest = Manifest(document, runner="make", scripts_complete=not _MAKE_ADDS_MORE.search(text))
    scripts: dict[str, Script] = {}
    for rule in _MAKE_RULE.finditer(text):
        if _MAKE_NOT_A_RULE.match(rule[0]):
            continue
        for target in re.finditer(r"(?:\$\([^)]*\)|\S)+", rule["targets"]):
            if "%" in target[0] or "$" in target[0]:
                manifest.scripts_complete = False
            elif not re.fullmatch(r"\.[A-Z_]+|&", target[0]):
                scripts.setdefault(target[0], Script("make", target[0], group_at(document, target, 0, rule.start())))
    manifest.scripts = list(scripts.values())
    return manifest


def read_justfile(document: Document) -> Manifest:
    text = _CONTINUATION.sub(_blank, document.text)
    names = [group_at(document, each, "alias" if each["alias"] else "recipe") for each in _JUST_RECIPE.finditer(text)]
    scripts = [Script("just", name.text, name) for name in names]
    return Manifest(document, scripts=scripts, runner="just", scripts_complete=not _JUST_ADDS_MORE.search(text))


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
