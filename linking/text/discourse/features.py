"""What the two models see of a text's segments, which are sentences or clauses."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, repeat
from math import log
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Segments = Sequence[Sequence[str]]
START = "¶"
ENDINGS = 2048
MEASURES = 14
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_TOKEN = re.compile(r"[a-z]+|0|[^\s\w¶]")
# The vocabulary is ordered by frequency, and its first words say nothing of a topic.
_FUNCTION_WORDS = 150
_CLAUSE_REACH = 4


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(_NUMBER.sub("0", text.lower()))


def cues(segments: Segments) -> list[set[str]]:
    """For the random fields: each segment's words, word pairs and place, and the other clauses of its sentence."""
    count, rows = len(segments), []
    ends = [not words or words[-1] == "." or at == count - 1 for at, words in enumerate(segments)]
    first, sentence, sentences = 0, 0, sum(ends)
    for at, words in enumerate(segments):
        shape = f"{at == first:d}{ends[at]:d}"
        row = {
            *words,
            *map(" ".join, pairwise(["^", *words, "$"])),
            "^" + " ".join(words[:2]),
            "^" + " ".join(words[:3]),
        }
        row.update(["-" + word[-2:] for word in words if len(word) > 4], [w[:5] + "-" for w in words if len(w) > 5])
        row |= {"BIAS", f"I{min(at, 8)}", f"R{min(count - 1 - at, 8)}", f"P{10 * at // count}", f"C{shape}"}
        row |= {f"L{min(len(words) // 5, 10)}", f"S{min(sentence, 3)}", f"E{min(sentences - sentence, 3)}"}
        row.add(f"C{shape}" + "".join(words[:1]))
        if at > first:
            row.update("<" + word for word in segments[at - 1][-3:])
            row.add("<<" + " ".join([*segments[at - 1][-1:], *words[:1]]))
            row.update("S^" + " ".join(segments[first][:length]) for length in (1, 2))
            row.update("B" + word for clause in segments[max(first, at - _CLAUSE_REACH) : at] for word in clause)
        if ends[at]:
            first, sentence = at + 1, sentence + 1
        else:
            row.update(">" + " ".join(segments[at + 1][:length]) for length in (1, 2))
            for later in range(at + 1, at + 1 + _CLAUSE_REACH):
                row.update("A" + word for word in segments[later])
                if ends[later]:
                    break
        rows.append(row)
    return rows


class Encoded(NamedTuple):
    """For the network: all words end to end, each segment opening with START."""

    words: NDArray[np.intp]
    endings: NDArray[np.intp]
    lengths: NDArray[np.intp]
    measures: NDArray[np.float32]


@lru_cache(maxsize=1 << 16)
def _ending(word: str) -> int:
    return crc32(word[-3:].encode(errors="replace")) % ENDINGS


def encode(segments: Segments, title: Sequence[str], vocabulary: Mapping[str, int]) -> Encoded:
    words = [word for segment in segments for word in (START, *segment)]
    topics = [{w[:6] for w in each if not 0 < vocabulary.get(w, 0) <= _FUNCTION_WORDS} for each in segments]
    last_use = {stem: at for at, stems in enumerate(topics) for stem in stems}
    count, in_title, earlier, measures = len(segments), {word[:6] for word in title}, set[str](), []
    for at, (segment, stems) in enumerate(zip(segments, topics, strict=True)):
        neighbours = [topics[other] if 0 <= other < count else set() for other in (at - 1, at + 1)]
        shared = [len(stems & other) for other in (in_title, *neighbours, earlier)]
        shared.append(sum(last_use[stem] > at for stem in stems))
        earlier |= stems
        place = [at / count, at == 0, at == 1, at == count - 2, at == count - 1, min(count, 30) / 15 - 1]
        size = len(segment) + 1
        form = [log(size) - 3, "." in segment[-1:], 5 * segment.count("0") / size]
        measures.append([*place, *form, *(3 * each / (len(stems) + 1) for each in shared)])
    return Encoded(
        np.fromiter(map(vocabulary.get, words, repeat(0)), np.intp),
        np.fromiter(map(_ending, words), np.intp),
        np.array([len(segment) + 1 for segment in segments]),
        np.array(measures, np.float32),
    )
