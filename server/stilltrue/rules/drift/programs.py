"""Code that starts a program which the notes ban."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from stilltrue.claims.conventions import BansCode, BansImport, BansProgram, CodeBan
from stilltrue.claims.doubts import Doubt
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Source
from stilltrue.rules.drift.banned import places_against
from stilltrue.rules.drift.reporting import Breach
from stilltrue.text.document import Span

# A call that starts a process, up to its first string. A regular expression has an `exec` too.
_LAUNCH = re.compile(
    r"""(?: \b(?:exec\.Command(?:Context)? | subprocess\.\w+ | os\.(?:system|popen) | Popen | check_(?:call|output)
              | create_subprocess_\w+ | exec(?:File|a)(?:Sync)? | execSync | spawn(?:Sync)? | Command::new
              | ProcessBuilder | Process\.Start | ProcessStartInfo | Open3\.\w+ | IO\.popen)
          | (?:(?<![\w.])|child_process\.|cp\.|getRuntime\(\)\.)(?:exec|system) )
        [\s(\[]+ (?:\w*(?:ctx|context)[\w.()]*,\s*)? $""",
    re.VERBOSE,
)
_CHARACTERS_BEFORE = 120


def breaches(snapshot: Snapshot) -> Iterator[Breach]:
    for claim in _bans(snapshot):
        for places in places_against(snapshot, claim, [claim.program], partial(_launches, claim.program)):
            yield Breach(
                claim=claim,
                cause=claim.program,
                places=places,
                what=f"This runs `{claim.program}`",
                remedy="Rewrite it",
            )


def _bans(snapshot: Snapshot) -> Iterator[BansProgram]:
    """ "Never use `x`" does not say what `x` is. If the code ran it then, the words were for the agent's own shell."""
    for claim in snapshot.ledger.claims(CodeBan):
        name = claim.module if isinstance(claim, BansImport) else claim.literal if isinstance(claim, BansCode) else ""
        if isinstance(claim, BansProgram):
            yield claim
        elif re.fullmatch(r"[a-z][a-z0-9-]+", name := name.removesuffix("()")) and not claim.is_exact:
            ban = BansProgram(entry=claim.entry, span=claim.span, sentence=claim.sentence, program=name)
            yield replace(ban, scope=claim.scope, hedges=claim.hedges | {Doubt.LOCAL})


def _launches(program: str, source: Source) -> list[Span]:
    text = source.document.text
    quoted = rf"""["'`](?:sudo["'\s,]+)?(?:/[\w/]*/)?({re.escape(program)})["'`\s]"""
    if not re.search(quoted, text):
        return []  # without parsing the file
    command = re.compile(rf"\w*{quoted}")
    return [
        Span(*found.span(1))
        for start, _ in source.strings
        if (found := command.match(text, start))
        and (
            (source.language.name == "ruby" and text[start] == "`")
            or _LAUNCH.search(text, max(0, start - _CHARACTERS_BEFORE), start)
        )
    ]
