"""What a heading, a type attribute or the wording says that a passage is."""

import re
from enum import Enum


class Topic(Enum):
    COMPETING = "competing interests"
    FUNDING = "funding"
    # "Financial disclosure" heads either, so the wording decides.
    FINANCIAL = "financial"
    # Ethics, contributions and the like, which end a statement.
    OTHER = "other"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE)


_INTERESTS = r"""(?:conflicts?|conflicting|competing|dualit(?:y|ies)|declarations?|statements?|disclosures?)
    \W+(?:(?:of|on|financial|and|or|non|commercial|potential|the)\W+){0,4}interests?"""
_COMPETING = _pattern(rf"""{_INTERESTS} | interests?\W+(?:conflicts?|statement|disclosure|declaration) | \bcoi\b
    | (?:financial|proprietary|commercial)\W+(?:interests?|relationships?) | relationships?\W+with\W+industry
    | ^(?:potential\W+)?conflicts?\W*$ | transparency\W+declarations? | interessenkonflikt | belangenconflict
    | conflictos?\W+de\W+inter | conflitos?\W+de\W+inter | conflitt[oi]\W+d\w?\W+inter
    | (?:conflits?|liens?|déclaration)\W+d\W+int[ée]r[êe]t | 利益冲突 | 利益相反""")
_FINANCIAL = _pattern(r"(?:financial|funding)\W+(?:disclosures?|declarations?)")
_DISCLOSURE = _pattern(r"\bdisclosures?\b")
_FUNDING = _pattern(r"""\bfund(?:ing|ers?|s)\b | \bgrants?\b | \bsponsor(?:s|ship)?\b | \bsupport(?:ed\W+by)?\b
    | financement | financiaci[oó]n | financiamento | förderung""")
_OTHER = _pattern(r"""\bethic | \bconsent | contribut | authorship | acknowledg | availab | data\W+(?:shar|access|stat)
    | publisher | abbreviation | provenance | peer\W+review | open\W+access | supplement | supporting\W+info | \banimal
    | human\W+(?:rights|subj) | registration | copyright | licen[cs]e | disclaimer | guarantor | correspond
    | key\W?words | authors?\W+(?:s\W+)?information | how\W+to\W+cite | ^cit(?:e|ation)
    | approval | \bAI\b | presentation | review\W+board""")
_CONTRIBUTION = _pattern(r"obtain\w+\W+fund | fund\w+\W+acquisition | ^(?:administrative|technical)\b.*support")
# In the body, a heading must be made of these alone: "Disclosure of HIV status" is the article's subject.
_PLAIN_WORD = _pattern(r"""\d+ | [ivx]+ | s | of | on | the | and | or | for | with | by | non | de | d | authors?
    | potential | possible | relevant | statements? | declarations? | disclosures? | conflict\w* | competing | coi
    | interests? | dualit\w+ | financ\w+ | commercial | proprietary | fund\w+ | grants? | sponsor\w* | support\w*
    | sources? | roles? | information | details | study | research | summary | transparency | relationships? | industry
    | acknowledg\w+ | int[eé]r[eê]\w+ | confli\w+ | liens? | déclaration | forms? | icmje""")
_LONGEST_HEADING = 100

DECLARES = _pattern(
    rf"""{_INTERESTS} | (?:nothing|no\W+(?:\w+\W+){{0,4}})\W*to\W+disclose
    | \bno\W+(?:\w+\W+)?disclosures"""
)
PERSONAL_TIE = _pattern(r"""\b(?:honorari | consult(?:ant|anc|ing|s\b) | employee | employed\W+by | advisory\W+board
    | (?:share|stock)\W?holder | stock\W+options | speakers?\W+(?:s\W+)?(?:bureau|fee) | personal\W+fees
    | royalt(?:y|ies) | financial\W+(?:interest|relationship))""")
ABOUT_THE_WORK = _pattern(r"""\b(?:th(?:is|e)|our)\W+(?:present\W+)?(?:work|study|research|trial|project)\b
    | \bfunders?\b | \b(?:supported|funded)\W+(?:in\W+part\W+)?by | no\W+(?:\w+\W+)?funding""")
FUNDED = _pattern(r"""\b(?:(?:funded|supported|sponsored|financed)\W+(?:\w+\W+){0,3}(?:by|through|from) | funding
    | financial(?:ly)?\W+support | grants?\W+(?:from|no|number) | support\W+(?:from|was))\b""")


def topic_of_heading(heading: str, strictly: bool = False) -> Topic | None:
    if not heading or len(heading) > _LONGEST_HEADING:
        return None
    plain = not strictly or is_plain(heading)
    if plain and _COMPETING.search(heading):
        return Topic.COMPETING
    if plain and _FINANCIAL.search(heading):
        return Topic.FINANCIAL
    if _CONTRIBUTION.search(heading):
        return Topic.OTHER
    other = _OTHER.search(heading)
    if (
        plain
        and _DISCLOSURE.search(heading)
        and (not other or other[0].lower() in ("acknowledg", "contribut", "authorship"))
    ):
        return Topic.COMPETING
    if plain and _FUNDING.search(heading):
        return Topic.FUNDING
    return Topic.OTHER if other else None


def is_plain(heading: str) -> bool:
    return all(_PLAIN_WORD.fullmatch(word) for word in re.findall(r"[^\W_]+", heading))


def topic_of_type(attribute: str) -> Topic | None:
    """Publishers coin their own values, and misspell them."""
    value = attribute.lower()
    if re.search(r"conflict|competing|(?<![a-z])coi|interest", value):
        return Topic.COMPETING
    if "disclosure" in value:
        return Topic.FINANCIAL if re.search("financ|fund", value) else Topic.COMPETING
    if re.search(r"fund|financ|supported|grant", value):
        return Topic.FUNDING
    return Topic.OTHER if value in ("con", "equal", "edited-by", "abbr") or _OTHER.search(value) else None
