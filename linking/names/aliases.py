"""The acronyms that each name writes, or of which it holds a meaning that some name of the pool gives."""

from collections import defaultdict
from collections.abc import Sequence

from linking.names.bags import Bag, incidence

Core = tuple[str, ...]


class Aliases(Bag):
    def __init__(self, cores: Sequence[Core], meanings: Sequence[tuple[str, Core]], words: Sequence[str]) -> None:
        by_opening = defaultdict(list)
        words_of = defaultdict[str, list[str]](list)
        for acronym, meaning in meanings:
            by_opening[meaning[:2]].append((acronym, meaning))
            words_of[acronym] += [acronym, *meaning]
        super().__init__(
            [
                [word for word in core if word in words_of]
                + [
                    acronym
                    for start in range(len(core))
                    for acronym, meaning in by_opening.get(core[start : start + 2], ())
                    if core[start : start + len(meaning)] == meaning
                ]
                for core in cores
            ]
        )
        # A row for each acronym: itself and the words of its meanings.
        self.words = incidence([words_of[acronym] for acronym in self.items], words)
