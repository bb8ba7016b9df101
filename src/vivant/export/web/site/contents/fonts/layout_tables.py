"""A font's GSUB and GPOS tables in the few forms that `playing/fonts/lookups.py` applies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fontTools.ttLib import TTFont
from fontTools.unicodedata import ot_tags_from_script

from vivant.export.web.site.contents.fonts.pool import Pool
from vivant.export.web.site.playing.fonts.lookups import ALWAYS
from vivant.export.web.site.playing.fonts.scripts import BY_SYLLABLE, MASKS

_BASE, _LIGATURE, _MARK = 1, 2, 3
# A lookup's flags.
_RIGHT_TO_LEFT, _HAS_FILTER = 0x1, 0x10
_IGNORES = {_BASE: 0x2, _LIGATURE: 0x4, _MARK: 0x8}
_KINDS = {
    "GSUB": {1: "replace", 2: "replace", 4: "ligate", 5: "in_context", 6: "in_context"},
    "GPOS": {
        1: "adjust",
        2: "kern",
        3: "join",
        4: "attach",
        5: "attach",
        6: "attach",
        7: "in_context",
        8: "in_context",
    },
}
_Entries = Iterator[tuple[str, Any]]


class LayoutTables:
    def __init__(self, font: TTFont, pool: Pool) -> None:
        self._font, self._pool, self._id = font, pool, font.getGlyphID
        self._definitions = font["GDEF"].table if "GDEF" in font else None
        self._classes = _classes(getattr(self._definitions, "GlyphClassDef", None))
        self._numbers: dict[tuple[str, int], int | None] = {}
        self.marks = self._ids(name for name, kind in self._classes.items() if kind == _MARK)
        self.kinds: set[str] = set()  # of the lookups that were asked for

    def stage(self, tag: str, script: str, features: Sequence[str]) -> list[list[int]]:
        """The lookups of these features, as `Buffer.run` takes them."""
        table = self._font[tag].table if tag in self._font else None
        if not (table and table.ScriptList and table.FeatureList):
            return []
        scripts = {it.ScriptTag: it.Script.DefaultLangSys for it in table.ScriptList.ScriptRecord}
        wanted = *ot_tags_from_script(script), "DFLT", "dflt", "latn"
        system = next((scripts[each] for each in wanted if each in scripts), None)
        found: dict[int, list[int]] = {}
        for index in system.FeatureIndex if system else ():
            record = table.FeatureList.FeatureRecord[index]
            for lookup in record.Feature.LookupListIndex if record.FeatureTag in features else ():
                mask = MASKS.get(record.FeatureTag, ALWAYS) | found.get(lookup, [0])[0]
                found[lookup] = [mask, int(record.FeatureTag in BY_SYLLABLE)]
        numbered = ((self._lookup(tag, index), found[index]) for index in sorted(found))
        return [[number, *how] for number, how in numbered if number is not None]

    def _lookup(self, tag: str, index: int) -> int | None:
        """Its part in the pool. None for a kind that no default feature needs, or for a cycle."""
        if (tag, index) in self._numbers:
            return self._numbers[tag, index]
        self._numbers[tag, index] = None
        lookup = self._font[tag].table.LookupList.Lookup[index]
        subtables = [getattr(each, "ExtSubTable", each) for each in lookup.SubTable]
        kind = _KINDS[tag].get(subtables[0].LookupType) if subtables else None
        if kind is None:
            return None
        entries = defaultdict(list)
        for subtable in subtables:
            for first, entry in getattr(self, f"_{kind}")(subtable, tag, lookup.LookupFlag):
                entries[self._id(first)].append(entry)
        self.kinds.add(kind)
        self._numbers[tag, index] = self._pool.add([kind, self._skipped(lookup), dict(entries)])
        return self._numbers[tag, index]

    def _ids(self, names: Iterable[str]) -> set[int]:
        return set(map(self._id, names))

    def _skipped(self, lookup: Any) -> set[int]:
        flags, definitions = lookup.LookupFlag, self._definitions
        skipped = self._ids(n for n, kind in self._classes.items() if flags & _IGNORES.get(kind, 0))
        if flags & _HAS_FILTER and getattr(definitions, "MarkGlyphSetsDef", None):
            sets = definitions.MarkGlyphSetsDef.Coverage  # type: ignore[union-attr]
            skipped |= self.marks - self._ids(sets[lookup.MarkFilteringSet].glyphs)
        elif flags >> 8:
            kinds = _classes(getattr(definitions, "MarkAttachClassDef", None))
            skipped |= self.marks - self._ids(n for n, kind in kinds.items() if kind == flags >> 8)
        return skipped

    def _replace(self, table: Any, *_: object) -> _Entries:
        for first, others in table.mapping.items():
            yield first, list(map(self._id, [others] if isinstance(others, str) else others))

    def _ligate(self, table: Any, *_: object) -> _Entries:
        for first, ligatures in table.ligatures.items():
            for each in ligatures:
                yield first, [self._id(each.LigGlyph), *([self._id(it)] for it in each.Component)]

    def _in_context(self, table: Any, tag: str, _: int) -> _Entries:
        """All six forms: chained or not, and by glyphs, by classes or by coverages."""
        short, records = (
            ("Sub", "SubstLookupRecord") if tag == "GSUB" else ("Pos", "PosLookupRecord")
        )

        def actions(rule: Any) -> list[list[int]]:
            listed = getattr(rule, records)
            numbers = ((it.SequenceIndex, self._lookup(tag, it.LookupListIndex)) for it in listed)
            return [[at, number] for at, number in numbers if number is not None]

        if table.Format == 3:
            names = "BacktrackCoverage", "InputCoverage", "LookAheadCoverage"
            before, inside, after = (getattr(table, name, []) for name in names)
            first, *inside = inside or table.Coverage
            sets = ([self._ids(it.glyphs) for it in each] for each in (before, inside, after))
            rule = [*sets, actions(table)]
            yield from ((name, rule) for name in first.glyphs)
            return
        chain = "Chain" if type(table).__name__.startswith("Chain") else ""
        by = "Class" if table.Format == 2 else "Rule"
        groups = getattr(table, f"{chain}{short}{by}Set")
        names = "BacktrackClassDef", "InputClassDef" if chain else "ClassDef", "LookAheadClassDef"
        definitions = [_classes(getattr(table, name, None)) for name in names]
        members = [self._members(each) for each in definitions]
        made: dict[int, list[Any]] = {}
        for n, first in enumerate(table.Coverage.glyphs):
            n = definitions[1].get(first, 0) if by == "Class" else n
            if n not in made:
                group, made[n] = groups[n] if n < len(groups) else None, []
                for each in getattr(group, f"{chain}{short}{by.removesuffix('Rule')}Rule", ()):
                    inside = each.Input if hasattr(each, "Input") else each.Class
                    parts = getattr(each, "Backtrack", []), inside, getattr(each, "LookAhead", [])
                    listed = [
                        [own[it] if by == "Class" else [self._id(it)] for it in part]
                        for part, own in zip(parts, members, strict=True)
                    ]
                    made[n].append([*listed, actions(each)])
            yield from ((first, rule) for rule in made[n])

    def _members(self, classes: dict[str, int]) -> dict[int, set[int]]:
        members = defaultdict(set)
        for number, name in enumerate(self._font.getGlyphOrder()):
            members[classes.get(name, 0)].add(number)
        return members

    def _adjust(self, table: Any, *_: object) -> _Entries:
        for n, first in enumerate(table.Coverage.glyphs):
            yield first, _value(table.Value if table.Format == 1 else table.Value[n])

    def _kern(self, table: Any, *_: object) -> _Entries:
        def both(pair: Any) -> list[int]:
            return _value(getattr(pair, "Value1", None), getattr(pair, "Value2", None))

        moves_second = int(bool(table.ValueFormat2))
        if table.Format == 1:
            for first, pairs in zip(table.Coverage.glyphs, table.PairSet, strict=True):
                values = {self._id(it.SecondGlyph): both(it) for it in pairs.PairValueRecord}
                yield first, [None, values, moves_second]
            return
        seconds = {self._id(name): kind for name, kind in _classes(table.ClassDef2).items()}
        rows = [
            [
                seconds,
                {n: both(it) for n, it in enumerate(row.Class2Record) if both(it)},
                moves_second,
            ]
            for row in table.Class1Record
        ]
        for first in table.Coverage.glyphs:
            yield first, rows[_classes(table.ClassDef1).get(first, 0)]

    def _join(self, table: Any, _: str, flags: int) -> _Entries:
        records = dict(zip(table.Coverage.glyphs, table.EntryExitRecord, strict=True))
        exits = {self._id(n): _anchor(it.ExitAnchor) for n, it in records.items() if it.ExitAnchor}
        for name, record in records.items():
            if record.EntryAnchor:
                yield name, [_anchor(record.EntryAnchor), exits, flags & _RIGHT_TO_LEFT]

    def _attach(self, table: Any, *_: object) -> _Entries:
        if is_on_mark := table.LookupType == 6:
            marks, array, parents = table.Mark1Coverage, table.Mark1Array, table.Mark2Coverage
            listed = [[it.Mark2Anchor] for it in table.Mark2Array.Mark2Record]
        elif table.LookupType == 5:
            marks, array, parents = table.MarkCoverage, table.MarkArray, table.LigatureCoverage
            ligatures = table.LigatureArray.LigatureAttach
            listed = [[it.LigatureAnchor for it in each.ComponentRecord] for each in ligatures]
        else:
            marks, array, parents = table.MarkCoverage, table.MarkArray, table.BaseCoverage
            listed = [[it.BaseAnchor] for it in table.BaseArray.BaseRecord]
        anchors = {
            self._id(name): [list(map(_anchor, each)) for each in components]
            for name, components in zip(parents.glyphs, listed, strict=True)
            if components
        }
        for name, record in zip(marks.glyphs, array.MarkRecord, strict=True):
            if anchor := _anchor(record.MarkAnchor):
                yield name, [record.Class, *anchor, anchors, int(is_on_mark)]


def _classes(definition: Any) -> dict[str, int]:
    return definition.classDefs if definition else {}


def _anchor(anchor: Any) -> list[int] | None:
    return [anchor.XCoordinate, anchor.YCoordinate] if anchor else None


def _value(*records: Any) -> list[int]:
    names = "XAdvance", "XPlacement", "YPlacement"
    numbers = [getattr(record, name, 0) for record in records for name in names]
    while numbers and not numbers[-1]:
        numbers.pop()
    return numbers
