"""Wording that says why people are named."""

import re

MEMBERS = re.compile(
    r"\b(?:(?:co-?)?investigators?|members?(?:hip)?|collaborat(?:ors?|ive|ing|ion)|trialists|consortium|committees?"
    r"|(?:study|research|trial|working|writing|author|management) (?:group|team)s?|group|team|board|network"
    r"|participating|participants|personnel|(?:centres|centers|sites)|chairs?|chairman|coordinat\w+|recruit\w+)\b",
    re.I,
)
# These announce the list of the group itself.
LISTING = re.compile(
    r"\b(?:follow(?:s|ing)|listed|list of|below|consist(?:s|ed|ing) of|compris\w+|composed|includ(?:es?|ed)|namely"
    r"|alphabetical\w*|in addition to|on behalf|other members|members (?:of|are|were))\b|\b(?:are|were):",
    re.I,
)
STUDY_GROUP = re.compile(
    r"\b(?:(?:co-?)?investigators|collaborators|trialists|consortium|collaborative|principal investigator"
    r"|(?:study|research|trial|working|writing|author|protocol) (?:group|team)|participating (?:cent|sit|inst|hosp))",
    re.I,
)
THANKS = re.compile(r"\b(?:thank\w*|grateful\w*|gratitude|acknowledges?|indebted|appreciat\w+)\b", re.I)
HELP = re.compile(
    r"\b(?:assistance|assist(?:ed|ing)|help(?:ed|ing|ful)?|advice|comments?|editorial|editing|writing (?:support|and)"
    r"|medical writ\w+|manuscript|technical|kindly|providing|provided|discussions?|for (?:his|her|their|\w+ing))\b",
    re.I,
)
CONTRIBUTIONS = re.compile(
    r"\b(?:conce(?:ived|ption|pt)|design(?:ed)?|draft\w*|wrote|written|revis(?:ed|ion|ing)|approv(?:ed|al)|analy[sz]ed"
    r"|interpret\w+|acquisition|equally|(?:first|senior) authors?|authorship|supervision|guarantor|provision of"
    r"|assembly of|obtain\w+ funding|performed|authors?['’]?s? (?:contributions?|information))\b",
    re.I,
)
INTERESTS = re.compile(
    r"\b(?:conflict\w*|competing|disclos\w+|duality|honorari\w+|fees?|employ\w+|stocks?|shareholders?"
    r"|consult(?:s|ed|ing|ancy)|speakers?|patents?|royalt\w+|receiv\w+"
    r"|declare\w*|reports?|advisory role|research funding|expenses)\b",
    re.I,
)
PUBLISHING = re.compile(
    r"\b(?:correspond\w+|editors?|edited|reviewed by|reviewers?|communicated|copyright|cite|citation|reprints?"
    r"|et al|doi|abbreviations?|glossary|references|bibliography|liaisons?|sponsor|deceased|dedicat(?:e|ed to))\b|©",
    re.I,
)
APPENDIX = re.compile(
    r"\b(?:acknowledge?ments?|appendi\w+|annex|notes?|footnotes?|contributors?|organi[sz]ation)\b", re.I
)
FUNDING = re.compile(r"\b(?:funded|funding|grants?|supported by|award|fellowship)\b", re.I)
