"""The words that say whether a link holds, and of what type it is."""

from bisect import bisect_left
from functools import cache, lru_cache
from itertools import combinations, pairwise

from linking.text.relations.cues import cue_of, cues_of
from linking.text.relations.network import hashed
from linking.text.relations.outline import AUTHORS, LIST_WORDS, NEGATIONS, ORGANISATIONS, REACH, TURNS, Link, Outline
from linking.text.relations.reading import shape
from linking.text.relations.spans import FILLED, Span

_MARKS = frozenset({AUTHORS, ORGANISATIONS, "(", ")", ";", ":", "."})
_BARE = LIST_WORDS | {"from", "for", "by", "to", "of", "as", "well", "also", "with", "in", "a", "an"}
_BREAKS = frozenset({",", ";", "and", ")", "."})


def _size(count: float) -> int:
    return int(count) if count < 4 else min(int(count).bit_length() + 1, 8)


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    return word if word.startswith("<") else word[:7].removesuffix("s")


def _bag(label: str, words: list[str]) -> list[str]:
    return [f"{label} {word}" for word in dict.fromkeys(map(_stem, words))]


def _cues(label: str, words: list[str]) -> list[str]:
    return [f"{label} cue {cue}" for cue in cues_of(words) or [""]]


def _pairs(label: str, words: list[str]) -> list[str]:
    return [f"{label} {a} {b}" for a, b in dict.fromkeys(pairwise(map(_stem, words)))]


def _placed(label: str, words: list[str]) -> list[str]:
    return [f"{label}{at} {word}" for at, word in enumerate(words)]


class Features:
    """Of one statement's links. Those of a list's members are mostly shared, and worked out once."""

    def __init__(self, outline: Outline) -> None:
        self.outline, self.words = outline, outline.reading.words
        self._name, self._span, self._context, self._path, self._clause = (
            cache(lambda *key, part=part: hashed(part(*key)))
            for part in (self._of_name, self._of_span, self._of_context, self._of_path, self._of_clause)
        )
        # Journals word their forms differently, and coders read each form in its own way.
        self._style = hashed([f"style {self.words[:2]}"])

    def of_link(self, link: Link) -> list[int]:
        span, item = link.span, link.item
        return self._name(span) + self._span(span, item) + self._context(item) + self._path(item, link.subject)

    def of_type(self, link: Link) -> list[int]:
        span = link.span
        right = self.words[span.end : span.end + 8]
        aside = right[: right.index(")")] if right[:1] == ["("] and ")" in right else []
        edges = [*_placed("right", right[:2]), f"left {self.words[span.start - 1]}", *_cues("aside", aside)]
        clause = self._clause(link.item, link.subject, span.start == span.end)
        return clause + self._name(span) + hashed(edges) + self._style

    def _of_name(self, span: Span) -> list[str]:
        words = self.words[span.start : span.end]
        if not words:
            return ["unnamed", f"unnamed {cue_of(self.words[span.start])}", f"unnamed as {self.words[span.start]}"]
        ends = [f"name {self.outline.key(span)}", f"first {words[0]}", f"last {words[-1]}"]
        return ends + _bag("in", words) + _cues("in", words)

    def _of_span(self, span: Span, item: int) -> list[str]:
        outline = self.outline
        if span.start == span.end:
            following = outline.after(item)
            return [
                f"list ahead {_size(following.index(ORGANISATIONS)) if ORGANISATIONS in following else None}",
                f"list behind {ORGANISATIONS in outline.before(item, 8)} {ORGANISATIONS in following}",
                *_bag("unnamed before", following[:8]),
            ]
        listed = outline.lists.get(item, [])
        words, tokens = self.words[span.start : span.end], outline.reading.tokens[span.start : span.end]
        left, right = self.words[max(0, span.start - 2) : span.start][::-1], self.words[span.end : span.end + 2]
        place = bisect_left(listed, span)
        sure = listed[place : place + 1] == [span]
        edges = [shape(token) for token in outline.reading.tokens[span.end : span.end + 2]]
        return [
            *_placed("left", left),
            *_placed("right", right),
            f"edges {left[:1]} {right[:1]}",
            f"shapes after {edges}",
            *(f"score over {step}" for step in (0.04, 0.08, 0.15, 0.25, 0.4, 0.6, 0.8, 0.9) if span.score > step),
            f"known {outline.known.get(span[:2], 0)} {min(len(words), 3)}",
            f"filled {span.score == FILLED} {min(len(listed), 6)}",
            f"sure {sure} {min(len(listed), 3)}",
            f"length {_size(len(words))} {shape(tokens[0])} {shape(tokens[-1])}",
            f"brackets {words.count('(') - words.count(')')}",
            f"repeats {_size(outline.repeats[outline.key(span)])}",
            f"place {min(place, 2)} {min(len(listed) - place, 3)}",
            f"within {cue_of(words[-1])} {'from' in words} {'and' in words} {',' in words} {right[:1] == ['from']}",
        ]

    def _of_context(self, item: int) -> list[str]:
        outline = self.outline
        before, after = outline.before(item), outline.after(item)
        return [
            *_placed("before", before[:3]),
            *_placed("after", after[:3]),
            *_bag("near", before[:8]),
            *_cues("near", before[:8]),
            *_cues("far", before[8:]),
            *_bag("later", after[:8]),
            *_bag("heading", outline.heading(item)),
            f"lead {before[:2]}",
            f"opening {before[-2:]}",
            f"list {_size(len(outline.lists.get(item, [])))}",
        ]

    def _of_path(self, item: int, subject: int | None) -> list[str]:
        outline = self.outline
        before, after = outline.before(item), outline.after(item)
        around = f"{AUTHORS in before} {AUTHORS in after} {AUTHORS in after[:4]}"
        if subject is None:
            return ["study", f"study {around}", *_bag("study", before), *_placed("study after", after[:2])]
        group, side = outline.groups[subject], "<" if subject < item else ">"
        low, high = sorted((item, subject))
        between = outline.items[max(low + 1, high - 2 * REACH) : high]
        rank = abs(bisect_left(outline.group_items, item) - bisect_left(outline.group_items, subject))
        sentences = abs(outline.sentence[item] - outline.sentence[subject])
        where = f"{side}{min(rank, 3)} {min(sentences, 2)}"
        marks = [word for word in between if word in _MARKS]
        left, right = outline.before(subject, 3), outline.after(subject, 4)
        # "Grants from A (to AB) and B (to CD)": a subject in brackets looks back, and only to the last one.
        opened = between.count("(") - between.count(")")
        return [
            "author",
            f"side {side}",
            f"where {where}",
            f"around {where} {around}",
            f"kind {group.kind} {side} {min(sentences, 1)}",
            f"group {_size(len(group.authors))}",
            f"distance {side} {_size(high - low)}",
            f"marks {side} {marks[:5]}",
            f"last marks {side} {marks[-3:]}",
            f"opened {where} {max(-1, min(opened, 1))}",
            f"lists between {where} {min(between.count(ORGANISATIONS), 2)}",
            f"crosses {where} {':' in between} {';' in between}",
            f"short {side} {between if len(between) < 5 else ''}",
            f"frame {where} {left[:1]} {right[:1]}",
            f"opens {side} {min(sentences, 1)} {before[-1:]}",
            f"follows {where} {after[:1]}",
            *_placed(f"{side}left", left),
            *_placed(f"{side}right", right),
            *_bag(f"{side}between", between[:6] + between[-8:]),
            *_cues(where, before[:12]),
        ]

    def _of_clause(self, item: int, subject: int | None, unnamed: bool) -> list[str]:
        outline = self.outline
        runs, (following, next_stop) = _runs(outline.before(item, 3 * REACH)), _runs(outline.after(item, 20))[0]
        if unnamed:
            runs[0] = [outline.items[item], *runs[0][0]], runs[0][1]
        # "Fees from A and from B; Dr C, from D": a clause with no words of its own shares those of the one before.
        shared = 0
        while shared + 1 < len(runs) and _is_bare(runs[shared][0]):
            shared += 1
        words, stop = runs[shared]
        own, others = _own_words(words[:REACH], stop)
        earlier = runs[shared + 1][0] if shared + 1 < len(runs) else []
        attached = _attached(following) if next_stop == ORGANISATIONS else following[: _index(following, ";")]
        cues = cues_of(own)
        features = [
            "study"
            if subject is None
            else f"side {subject < item} {outline.sentence[subject] == outline.sentence[item]}",
            f"stops {stop} {next_stop}",
            f"shared {min(shared, 2)}",
            f"cues {sorted(cues)}",
            f"nearest cue {cues[:1]}",
            f"list {_size(len(outline.lists.get(item, [])))}",
            *(f"both {a} {b}" for a, b in combinations(sorted(cues[:6]), 2)),
            *_placed("before", own[:3]),
            *_bag("own", own),
            *_pairs("own", own),
            *_cues("own", own),
            *_cues("others", others),
            *_cues(f"earlier {stop} {bool(cues)}", earlier),
            *_bag("attached", attached[:10]),
            *_cues(f"attached {following[:1]}", attached),
            *_cues(f"attached {next_stop}", attached),
            *_cues(f"next {bool(cues)}", following[len(attached) :]),
            *_cues(f"heading {bool(cues)}", outline.heading(item)),
            *_bag("heading", outline.heading(item)),
        ]
        if subject is not None and (subject > item or outline.sentence[subject] != outline.sentence[item]):
            features += _cues("subject", outline.after(subject, 8))
        if subject is not None and outline.groups[subject].kind == "pronoun":
            features.append(f"pronoun {self.words[outline.groups[subject].start]}")
        if any(cue_of(word) == "institution" for run, _ in runs[shared + 1 : shared + 3] for word in run):
            features.append("institution earlier")
        return features


def _index(words: list[str], word: str) -> int:
    return words.index(word) if word in words else len(words)


def _runs(words: list[str]) -> list[tuple[list[str], str]]:
    """The runs of words between lists, each with the kind of list that ends it."""
    runs: list[tuple[list[str], str]] = []
    start = 0
    for at, word in enumerate(words):
        if word in (ORGANISATIONS, AUTHORS):
            runs.append((words[start:at], word))
            start = at + 1
    return [*runs, (words[start:], "")]


def _is_bare(words: list[str]) -> bool:
    return all(word in _BARE or "0" in word for word in words)


def _attached(words: list[str]) -> list[str]:
    """Of the words between two lists, those that belong to the first: "A for lectures, and grants from B"."""
    if ";" in words:
        return words[: words.index(";")]
    if words[:1] == ["("]:
        return words[: _index(words, ")")]
    return words[: next((at for at, word in enumerate(words) if word in _BREAKS), 0)]


def _own_words(nearest_first: list[str], stop: str) -> tuple[list[str], list[str]]:
    """The words that speak of the list after them, nearest first, and the rest, denied ones among them."""
    words = nearest_first[::-1]
    others = _attached(words) if stop == ORGANISATIONS else []
    own: list[str] = []
    denied = False
    for word in words[len(others) :]:
        denied = word in NEGATIONS or (denied and word not in TURNS and word not in (")", ";", ",", "and", "from"))
        (others if denied else own).append(word)
    return own[::-1], others
