"""The zones that list an article's investigators, and the names in each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from linking.text.investigators import cues
from linking.text.investigators.blocks import Reading
from linking.text.investigators.evidence import gather
from linking.text.investigators.model import Model, shipped
from linking.text.investigators.names import distinct, names_in
from linking.text.investigators.outline import Outline
from linking.text.investigators.paper import THRESHOLD, PaperModel
from linking.text.investigators.words import fold
from linking.text.investigators.zone import Found, Zone

Method = Literal["improved", "paper"]


def find_zones(zones: Sequence[Zone], *, tagged: bool = True, method: Method = "improved") -> list[Found]:
    """In the article's order. Without `tagged`, the publisher's tags are ignored and only the text is read."""
    improved, paper = shipped()
    found = from_text(zones, paper if method == "paper" else improved)
    return _with_tags(zones, found) if tagged else found


def from_text(zones: Sequence[Zone], model: Model | PaperModel) -> list[Found]:
    places = [place for place, zone in enumerate(zones) if zone.kind != "members"]
    printed = [zones[place] for place in places]
    return [found._replace(index=places[found.index]) for found in _judge(printed, model)]


def _judge(zones: list[Zone], model: Model | PaperModel) -> Iterator[Found]:
    if isinstance(model, PaperModel):
        for index, probability in model.probabilities(zones).items():
            yield Found(index, round(probability, 3), names_in(zones[index].text))
        return
    evidence = gather(zones)
    for reading, probability in zip(evidence.readings, model.probabilities(evidence).tolist(), strict=True):
        if probability > THRESHOLD:
            yield Found(reading.place, round(probability, 3), _members(reading, evidence.outline))


def _members(reading: Reading, article: Outline) -> list[str]:
    """One paragraph may list the group and also thank a medical writer, who is no investigator."""
    sentences = [each for each in reading.sentences() if each.people]
    listing = [
        each
        for each in sentences
        if each.announces_group(article)
        or cues.MEMBERS.search(each.text)
        or not (cues.HELP.search(each.text) or cues.THANKS.search(each.text) or cues.FUNDING.search(each.text))
        or len(each.people) > len(reading.people) / 2
    ]
    return distinct(person.name for each in listing or sentences for person in each.people)


def _with_tags(zones: Sequence[Zone], found: list[Found]) -> list[Found]:
    """A tagged list is sure, and its spelling stands for a name that the text gives too."""
    lists = [Found(index, 1.0, list(zone.names)) for index, zone in enumerate(zones) if zone.kind == "members"]
    spellings = defaultdict(set)
    for name in (name for each in lists for name in each.names):
        spellings[_key(name)].add(name)

    def spelled(name: str) -> str:
        alike = [each for each in spellings.get(_key(name), ()) if _given_agree(name, each)]
        return alike[0] if len(alike) == 1 else name

    named = [each._replace(names=distinct(map(spelled, zones[each.index].names or each.names))) for each in found]
    return sorted(lists + named)


def _key(name: str) -> tuple[str, str]:
    words = fold(name).split() or [""]
    return words[0][:1], words[-1]


def _given_agree(one: str, other: str) -> bool:
    """ "A. Lee" may be "Ann Lee", but "Amy Lee" is not."""
    first, second = one.split()[0], other.split()[0]
    return first.isupper() or second.isupper() or fold(first) == fold(second)
