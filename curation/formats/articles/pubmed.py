"""PubMed's XML, for articles and books."""

from curation.formats.articles.identifiers import orcid
from curation.formats.articles.markup import Element, text_of
from curation.formats.articles.record import Person, Record, joined, listed, year_in


def read_pubmed(where: str, root: Element) -> Record:
    citation = root.find("MedlineCitation" if root.tag == "PubmedArticle" else "BookDocument")
    if citation is None:
        return Record(where, "PubMed", {})
    if (article := citation.find("Article")) is None:
        article = citation

    def first(*paths: str) -> str:
        return next(filter(None, (text_of(article.find(path)) for path in paths)), "")

    # Not any ArticleId: each reference has its own.
    ids = {each.get("IdType"): text_of(each) for each in root.iterfind("*/ArticleIdList/ArticleId")}
    byline = [each for group in article.iterfind("AuthorList") if group.get("Type") != "editors" for each in group]
    byline = [each for each in byline if each.get("ValidYN") != "N"]
    people = list(map(_person, byline))
    groups = (each.find("CollectiveName") for each, person in zip(byline, people, strict=True) if not person.name)
    fields = {
        "pmid": text_of(citation.find("PMID")),
        "doi": ids.get("doi") or first("ELocationID[@EIdType='doi']"),
        "pmcid": ids.get("pmc", ""),
        "title": first("ArticleTitle", "VernacularTitle", "Book/BookTitle"),
        "journal": first("Journal/Title", "Book/BookTitle"),
        "year": year_in(first("Journal/JournalIssue/PubDate/*", "Book/PubDate/*", "ArticleDate/Year")),
        "abstract": joined(map(_labelled, article.iterfind("Abstract/AbstractText"))),
        "grants": joined(map(_grant, article.iterfind("GrantList/Grant"))),
        "collective_names": joined(map(text_of, groups)),
        "investigators": listed(map(_person, citation.iterfind("InvestigatorList/Investigator"))),
    }
    authors = [person for person in people if person.name]
    return Record(where, "PubMed", fields, authors, text_of(citation.find("CoiStatement")))


def _person(element: Element) -> Person:
    parts, affiliations = dict[str, str](), list[str]()
    for child in element:
        if child.tag == "AffiliationInfo":
            affiliations += map(text_of, child.iterchildren("Affiliation"))
        elif child.tag != "Identifier" or child.get("Source") == "ORCID":
            parts[child.tag] = text_of(child)
    name = ", ".join(filter(None, (parts.get("LastName"), parts.get("ForeName") or parts.get("Initials"))))
    if name and parts.get("Suffix"):
        name += f" {parts['Suffix']}"
    affiliation = joined(affiliations, "; ")
    # PubMed marks no corresponding author, but publishers add that one's address in these words.
    return Person(name, affiliation, orcid(parts.get("Identifier", "")), "Electronic address:" in affiliation)


def _labelled(part: Element) -> str:
    return joined((part.get("Label", ""), text_of(part)), ": ")


def _grant(grant: Element) -> str:
    return joined((text_of(grant.find("Agency")), text_of(grant.find("GrantID"))), ": ")
