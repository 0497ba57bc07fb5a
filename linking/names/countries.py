"""Find countries in a name, as nouns or adjectives (thesis, 3.3.2)."""

from collections.abc import Sequence
from functools import cache

import pycountry

from linking.names.normalise import preprocess

# ISO 3166 has no adjectives or everyday names. "EU" is here because it tells bodies apart just as a country does.
_OTHER_FORMS = (
    "AR argentine,argentinian;AT austrian,osterreich;AU australian;BD bangladeshi;BE belgian,belgique;BG bulgarian;"
    "BR brazilian,brasil;CA canadian,canadien,canadienne;CH swiss,suisse,schweiz;CL chilean;CN chinese;CO colombian;"
    "CU cuban;CZ czech;DE german,deutsche,deutscher,deutsches,deutschland;DK danish,danmark,dansk;EE estonian;"
    "EG egyptian;ES spanish,espana,espanola,espanol;ET ethiopian;EU europe,european;FI finnish;"
    "FR french,francais,francaise;GB uk,british,britain,great britain,england,english;GH ghanaian;GR greek,hellenic;"
    "HR croatian;HU hungarian;ID indonesian;IE irish;IL israeli;IN indian;IR iranian;IS icelandic;"
    "IT italian,italia,italiana,italiano;JP japanese;KE kenyan;KR korea,korean;LT lithuanian;LV latvian;MA moroccan;"
    "MW malawian;MX mexican;MY malaysian;NG nigerian;NL dutch,nederland,nederlandse,holland;NO norwegian,norge,norsk;"
    "NP nepalese;PE peruvian;PH philippine;PK pakistani;PL polish,polska;PT portuguese;RO romanian;RS serbian;"
    "RU russia,russian;SA saudi;SE swedish,sverige,svenska;SG singaporean;SI slovenian;SK slovak;TH thai;"
    "TR turkey,turkish;TW taiwanese;TZ tanzanian;UA ukrainian;UG ugandan;"
    "US us,usa,america,american,united states of america;VN vietnamese;ZA south african;ZM zambian;ZW zimbabwean"
)
# Places that hold a country's word without being that country.
_NOT_COUNTRIES = ("british columbia", "latin america", "latin american", "new england", "new jersey", "new mexico")
_LONGEST_FORM = 4
MARK = "@"


@cache
def _tokens_by_form() -> dict[tuple[str, ...], str]:
    codes = {getattr(country, "common_name", country.name): country.alpha_2 for country in pycountry.countries}
    for entry in _OTHER_FORMS.split(";"):
        code, forms = entry.split(" ", 1)
        codes |= dict.fromkeys(forms.split(","), code)
    tokens = {tuple(preprocess(form).split()): MARK + code for form, code in codes.items()}
    return tokens | {tuple(place.split()): place.replace(" ", "") for place in _NOT_COUNTRIES}


@cache
def _first_words() -> frozenset[str]:
    return frozenset(form[0] for form in _tokens_by_form())


def mark_countries(words: Sequence[str]) -> list[str]:
    """Replace each country among preprocessed words by one token: "dutch" and "netherlands" both become "@NL"."""
    tokens, first_words = _tokens_by_form(), _first_words()
    marked, start = [], 0
    while start < len(words):
        token, length = words[start], 1
        if token in first_words:
            for size in range(_LONGEST_FORM, 0, -1):
                if (form := tuple(words[start : start + size])) in tokens:
                    token, length = tokens[form], len(form)
                    break
        marked.append(token)
        start += length
    return marked
