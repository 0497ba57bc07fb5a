"""What several coders' answers come to."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from curation.models.questions import Answers

BETWEEN_TEXTS = "\n\n"


class Pooled(NamedTuple):
    agreed: dict[str, str]
    # Each side's answer, or "" where it gave none.
    disputed: dict[str, list[str]]


@dataclass(frozen=True, slots=True)
class Pooling:
    """A side that gave no answer contradicts nobody. Nor does free text: every wording is kept."""

    texts: Collection[str] = ()
    # A difference on one of these holds up no article, and leaves the question unanswered.
    retired: Collection[str] = ()

    def pool(self, sides: Sequence[Answers]) -> Pooled:
        pooled = Pooled({}, {})
        for key in sorted({key for side in sides for key in side}):
            given = {side[key] for side in sides if key in side}
            if len(given) == 1 or key in self.texts:
                pooled.agreed[key] = _joined(given)
            elif key not in self.retired:
                pooled.disputed[key] = [side.get(key, "") for side in sides]
        return pooled

    def shared(self, repeats: Sequence[Answers]) -> dict[str, str]:
        """For one coder's tie given several times: a consultancy both past and not is not a past one."""
        agreed = self.pool(repeats).agreed
        return {key: agreed[key] for key in agreed if key in self.texts or all(key in each for each in repeats)}


def _joined(texts: Iterable[str]) -> str:
    """Each wording once, but for one that another holds as whole words."""
    kept: dict[str, str] = {}
    for text in sorted(texts, key=lambda text: (-len(text), text)):
        words = f" {' '.join(text.split())} "
        if not any(words in longer for longer in kept):
            kept[words] = text
    return BETWEEN_TEXTS.join(kept.values())
