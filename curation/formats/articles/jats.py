"""A JATS article's own metadata and byline. Sub-articles, such as peer reviews, are never read."""

import re

from curation.formats.articles.identifiers import orcid
from curation.formats.articles.jats_statements import Statements
from curation.formats.articles.markup import Element, text_of
from curation.formats.articles.record import Person, Record, joined, listed, year_in

_MARKS = frozenset({"label", "xref", "fn"})
_AROUND_A_GROUP = _MARKS | {"contrib-group", "aff", "address", "email"}
_NAMES = ("name", "name-alternatives/name", "string-name", "name-alternatives/string-name")
_ON_BEHALF = re.compile(r"^\W*(and )?(on behalf of|for) ", re.IGNORECASE)
_PUBLISHED = ("ppub", "collection", "epub-ppub", "epub", "pub", "publication")


def read_jats(where: str, article: Element) -> Record:
    if (meta := article.find("front/article-meta")) is None:
        return Record(where, "JATS", {})
    ids = {each.get("pub-id-type"): text_of(each) for each in reversed(meta.findall("article-id"))}
    affiliations = {each.get("id", ""): each for each in meta.iter("aff", "aff-alternatives") if each.get("id")}
    byline: list[tuple[Element, Person]] = []
    members, groups = [], []
    for contrib in meta.iterfind("contrib-group/contrib"):
        role = contrib.get("contrib-type", "author").lower()
        if role not in ("author", "authors", "aut", "corresp", "presenting-author") and not is_member(contrib):
            continue
        if "editor" in _group_type(contrib):
            continue
        for group in contrib.xpath("collab | collab-alternatives/collab[1] | collab-wrap/collab-name | collab-name"):
            groups.append(text_of(group, _AROUND_A_GROUP))
        members += [_person(each, affiliations) for each in contrib.iterdescendants("contrib")]
        if (person := _person(contrib, affiliations)).name:
            if is_member(contrib):
                members.append(person)
            else:
                byline.append((contrib, person))
    groups += [_ON_BEHALF.sub("", text_of(each, _AROUND_A_GROUP)) for each in meta.iterfind(".//on-behalf-of")]
    awards = [_award(each) for each in meta.iter("award-group")]
    statements = Statements(article, [(contrib, person.name) for contrib, person in byline])
    fields = {
        "doi": ids.get("doi", ""),
        "pmid": ids.get("pmid", ""),
        "pmcid": ids.get("pmcid") or ids.get("pmc") or ids.get("pmc-uid", ""),
        "title": text_of(meta.find("title-group/article-title"), _MARKS),
        "journal": text_of(article.find("front/journal-meta//journal-title")),
        "year": _year(meta),
        "abstract": _abstract(meta),
        "grants": joined(joined(award, ": ") for award in awards),
        "collective_names": joined(groups),
        "investigators": listed(members),
    }
    competing, funding = statements.competing, statements.funding
    # Some publishers name the funders only here, and keep the statement for "The funders had no role".
    unnamed = joined((funder for funder, _ in awards if funder not in funding), "; ")
    if unnamed and (competing or funding):
        funding = joined((funding, f"Funders listed: {unnamed}."))
    return Record(where, "JATS", fields, [person for _, person in byline], competing, funding)


def _group_type(contrib: Element) -> str:
    group = contrib.getparent()
    return "" if group is None else group.get("content-type", "").lower()


def is_member(contrib: Element) -> bool:
    kinds = f"{contrib.get('contrib-type', '')} {_group_type(contrib)}".lower()
    return any(word in kinds for word in ("non-byline", "collaborator", "investigator"))


def _person(contrib: Element, affiliations: dict[str, Element]) -> Person:
    if (name := next((found for path in _NAMES if (found := contrib.find(path)) is not None), None)) is None:
        return Person("")
    parts = ", ".join(filter(None, (text_of(name.find("surname")), text_of(name.find("given-names")))))
    written = f"{parts} {text_of(name.find('suffix'))}".strip() or text_of(name, _MARKS)
    links = contrib.findall("xref")
    targets = " ".join(each.get("rid", "") for each in (contrib, *links)).split()
    own = [affiliations[target] for target in targets if target in affiliations] + contrib.findall("aff")
    if not own:
        # One that nothing points at is everybody's.
        shared = (
            each
            for parent in contrib.iterancestors("contrib-group", "article-meta")
            for each in parent.iterchildren("aff")
        )
        own = [each for each in shared if not each.get("id") or len(affiliations) == 1]
    ids = (
        text_of(each) or " ".join(map(str, each.attrib.values()))
        for each in contrib.iterchildren("contrib-id", "uri", "ext-link")
    )
    return Person(
        written,
        joined(map(_affiliation, own), "; "),
        next((found for text in ids if "-" in text and (found := orcid(text))), ""),
        contrib.get("corresp") == "yes" or any(link.get("ref-type") == "corresp" for link in links),
    )


def _affiliation(element: Element) -> str:
    if len(element) > 1 and not "".join([element.text or "", *(child.tail or "" for child in element)]).strip():
        # Fully tagged, so the commas are left to the reader.
        parts = (text_of(child).strip(", ") for child in element if child.tag not in _MARKS | {"sup"})
        return joined(parts, ", ")
    return text_of(element, _MARKS | {"sup"})


def _year(meta: Element) -> str:
    """The issue's, as PubMed gives it, before the day it went online."""
    years = {
        each.get("pub-type") or each.get("date-type", ""): year
        for each in meta.iterfind("pub-date")
        if (year := year_in(text_of(each.find("year")) or each.get("iso-8601-date", "")))
    }
    return next((years[kind] for kind in _PUBLISHED if kind in years), min(years.values(), default=""))


def _abstract(meta: Element) -> str:
    # A typed one is a teaser, a lay summary or a picture.
    abstract = min(meta.iterfind("abstract"), key=lambda each: "abstract-type" in each.attrib, default=None)
    if abstract is None:
        return ""
    body = frozenset({"title", "label"})
    parts = (
        joined((text_of(part.find("title")).rstrip(":. "), text_of(part, body)), ": ")
        for part in abstract.iterchildren("sec", "p", "list")
    )
    return joined(parts)


def _award(group: Element) -> tuple[str, str]:
    sources = group.iter("funding-source", "support-source")
    funders = (text_of(each.find("named-content[@content-type='funder-name']")) or text_of(each) for each in sources)
    return joined(funders, "; "), joined(map(text_of, group.iter("award-id")), ", ")
