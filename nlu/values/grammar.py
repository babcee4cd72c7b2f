"""Rules that match runs of tokens and fill numeric fields. languages/en/dates.toml explains how they are written.

Each rule is a trie, and what it matches at a position is kept. No rule refers to itself, so matching is linear.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from nlu.values.numerals import Token

Fields = Mapping[str, int]
# Where it ends, and what it says.
Match = tuple[int, Fields]

_ANY_NUMBER = ""
_SLOT = re.compile(r"\{([^}]*)\}")
_RANGE = re.compile(r"(\w+):(\d+)-(\d+)(th)?(?:\*(\d+))?")


@dataclass(frozen=True)
class _Number:
    name: str
    least: int
    most: int
    least_digits: int
    is_ordinal: bool
    factor: int

    def read(self, token: Token) -> Fields | None:
        if token.number is None or token.is_ordinal != self.is_ordinal or not self.least <= token.number <= self.most:
            return None
        fits = self.least_digits <= max(len(token.digits), 1) <= max(2, len(str(self.most)))
        return {self.name: token.number * self.factor} if fits else None


@dataclass
class _Node:
    words: dict[str, "_Node"] = field(default_factory=dict)
    numbers: dict[_Number, "_Node"] = field(default_factory=dict)
    rules: dict[str, "_Node"] = field(default_factory=dict)
    endings: list[Fields] = field(default_factory=list)


class Grammar:
    def __init__(self, rules: Mapping[str, Sequence[str]], split: Callable[[str], Sequence[str]]) -> None:
        self.roots = {name: _Node() for name in rules}
        for name, lines in rules.items():
            for line in lines:
                pattern, _, settings = line.partition(">")
                fields = {key: int(value) for key, value in re.findall(r"(\w+)=(-?\d+)", settings)}
                for wording in _wordings(pattern):
                    self._add(self.roots[name], wording, fields, split)
        # Most words begin no rule, and knowing so at once saves most of the time.
        self.openings = {name: self._openings(name) for name in rules}

    def _openings(self, rule: str) -> set[str]:
        root = self.roots[rule]
        return {*root.words, *([_ANY_NUMBER] if root.numbers else [])}.union(*map(self._openings, root.rules))

    def _add(self, node: _Node, wording: str, fields: Fields, split: Callable[[str], Sequence[str]]) -> None:
        pieces = _SLOT.split(wording)
        if any(":" not in slot and slot not in self.roots for slot in pieces[1::2]):
            return
        for index, piece in enumerate(pieces):
            if index % 2 == 0:
                for word in split(piece.strip()):
                    node = node.words.setdefault(word, _Node())
            elif found := _RANGE.fullmatch(piece):
                name, least, most, ordinal, factor = found.groups()
                number = _Number(name, int(least), int(most), len(least), bool(ordinal), int(factor or 1))
                node = node.numbers.setdefault(number, _Node())
            else:
                node = node.rules.setdefault(piece, _Node())
        if fields not in node.endings:
            node.endings.append(fields)


class Parser:
    """A grammar applied to one text."""

    def __init__(self, grammar: Grammar, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self._roots, self._openings = grammar.roots, grammar.openings
        self._known: dict[tuple[str, int], list[Match]] = {}

    def matches(self, rule: str, at: int) -> Sequence[Match]:
        if at == len(self.tokens) or not (openings := self._openings.get(rule)):
            return ()
        token = self.tokens[at]
        if token.text not in openings and (token.number is None or _ANY_NUMBER not in openings):
            return ()
        found = self._known.get((rule, at))
        if found is None:
            found = self._known[rule, at] = []
            self._walk(self._roots[rule], at, {}, found)
        return found

    def everywhere(self, rule: str) -> Iterator[tuple[int, int, Fields]]:
        return ((at, end, fields) for at in range(len(self.tokens)) for end, fields in self.matches(rule, at))

    def _walk(self, node: _Node, at: int, fields: Fields, found: list[Match]) -> None:
        for ending in node.endings:
            if (match := (at, _added(fields, ending))) not in found:
                found.append(match)
        if at == len(self.tokens):
            return
        token = self.tokens[at]
        if child := node.words.get(token.text):
            self._walk(child, at + 1, fields, found)
        if token.number is not None:
            for number, child in node.numbers.items():
                if more := number.read(token):
                    self._walk(child, at + 1, _added(fields, more), found)
        for rule, child in node.rules.items():
            for end, more in self.matches(rule, at):
                self._walk(child, end, _added(fields, more), found)


def _added(some: Fields, more: Fields) -> Fields:
    return {**some, **{name: some.get(name, 0) + value for name, value in more.items()}} if more else some


def _wordings(pattern: str) -> list[str]:
    """Every choice among the alternatives and the optional parts."""
    # For each group that is open: its finished alternatives, and the wordings of the one that is being read.
    groups: list[tuple[list[str], list[str]]] = [([], [""])]
    for piece in re.split(r"([()\[\]|])", pattern):
        if piece in ("(", "["):
            groups.append(([], [""]))
        elif piece == "|":
            groups[-1] = ([*groups[-1][0], *groups[-1][1]], [""])
        else:
            choices = [piece]
            if piece in (")", "]"):
                finished, last = groups.pop()
                choices = [*finished, *last, *([""] if piece == "]" else [])]
            groups[-1] = (groups[-1][0], [wording + choice for wording in groups[-1][1] for choice in choices])
    ((finished, last),) = groups
    return finished + last
