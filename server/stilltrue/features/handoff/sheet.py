"""Our section of a handoff, as sections of blocks that can be added and removed without moving any other."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from stilltrue.features.handoff.points import SECTIONS, Point
from stilltrue.text.document import LINE_END

_BULLET = re.compile(r"[-*+] +(.*?)\s*")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)])(?: |$)")
_HEADING = re.compile(r"#{1,6} +(.*?)\s*")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_ANY_MARKER = re.compile(r"\s*(?:(?:[-*+]|\d+[.)]) +)?(?:\[.\] )?")


@dataclass(eq=False)
class Block:
    """An outer item with all that is nested in it, or any other run of lines."""

    lines: list[str]
    gap: int = 0  # the blank lines before it

    @property
    def text(self) -> str:
        """Of a bullet's own line. Empty for anything else."""
        return found[1] if (found := _BULLET.fullmatch(self.lines[0])) else ""

    @property
    def is_item(self) -> bool:
        return bool(_ITEM.match(self.lines[0]))


@dataclass(eq=False)
class Section:
    heading: Block | None
    name: str  # "" under a heading that is not ours
    blocks: list[Block] = field(default_factory=list)

    def said(self) -> Iterator[Point]:
        """Every line at any depth, as a point."""
        texts = (_ANY_MARKER.sub("", line, count=1).strip() for block in self.blocks for line in block.lines)
        return (Point(self.name, text) for text in texts if text)

    def insert(self, index: int, text: str) -> Block:
        # An indented line that has no parent must not become the new bullet's.
        index += index == 0 and bool(self.blocks) and self.blocks[0].lines[0][0].isspace()
        self.blocks.insert(index, block := Block([f"- {text}"]))
        self._space(index)
        self._space(index + 1)
        return block

    def remove(self, block: Block) -> None:
        index = self.blocks.index(block)
        del self.blocks[index]
        self._space(index)

    def _space(self, index: int) -> None:
        if index < len(self.blocks):
            self.blocks[index].gap = int(
                index == 0 or not all(each.is_item for each in self.blocks[index - 1 : index + 1])
            )


class Sheet:
    def __init__(self, text: str) -> None:
        self.sections = [Section(None, "")]
        gap, fenced = 0, False
        for line in LINE_END.split(text):
            blocks = self.sections[-1].blocks
            if not line.strip() and not fenced:
                gap += 1
                continue
            if not fenced and (heading := _HEADING.fullmatch(line)):
                name = heading[1] if heading[1] in SECTIONS and not self.find(heading[1]) else ""
                self.sections.append(Section(Block([line], gap), name))
            elif blocks and (fenced or line[0].isspace() or not (gap or _ITEM.match(line))):
                blocks[-1].lines += [*[""] * gap, line]
            else:
                blocks.append(Block([line], gap))
            gap, fenced = 0, fenced ^ bool(_FENCE.match(line))

    def find(self, name: str) -> Section | None:
        return next((section for section in self.sections if section.name == name), None)

    def section(self, name: str) -> Section:
        """One that is missing is added, before the first of those that it precedes in a new handoff."""
        if (found := self.find(name)) is None:
            later = SECTIONS[SECTIONS.index(name) :]
            index = next((at for at, each in enumerate(self.sections) if each.name in later), len(self.sections))
            self.sections.insert(index, found := Section(Block([f"### {name}"], 1), name))
        return found

    def __str__(self) -> str:
        blocks = (block for section in self.sections for block in (section.heading, *section.blocks) if block)
        return "\n".join("\n" * block.gap + "\n".join(block.lines) for block in blocks).strip("\n")
