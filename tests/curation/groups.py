"""A small group-authored article, as JATS, as a saved page and in PubMed."""

from curation.actions.investigators import answer_investigators
from curation.models import Author
from curation.queries.investigators import review_of, sources
from tests.article_files import BYLINE, jats, pubmed, pubmed_article
from tests.curation.loading import coi
from tests.curation.study import by

ARTICLE = "10.5555/one"
OTHER_ORCID = "0000-0001-5109-3700"
NAMES = ["Maria Garcia", "David Miller", "Laura Rossi", "Peter Novak", "Anna Berg", "Thomas Weber"]
LIST = f"Fen University Hospital: Ann Ash, {', '.join(NAMES)}."
THANKS = "Comments on an earlier draft: Oliver Grant, Helen Price."
STATEMENT = "All authors consult for Zorvane. Maria Garcia owns shares in Quillotex."
GROUP = '<contrib contrib-type="author"><collab>The MOSS Study Group</collab></contrib>'
TEXT = [f"Moss was measured in week {week} of the trial, and had grown." for week in range(12)]


def full_text(group=GROUP, listed=LIST, doi=ARTICLE):
    members = f"<sec><title>Members of the MOSS Study Group</title><p>{listed}</p></sec>" if listed else ""
    back = f'{members}<fn-group><fn fn-type="conflict"><p>{STATEMENT}</p></fn></fn-group>'
    body = f"<sec><title>Results</title>{''.join(f'<p>{each}</p>' for each in (THANKS, *TEXT))}</sec>"
    return jats(back, body, byline=BYLINE + group, doi=doi)


def saved_page(doi=ARTICLE, group="The MOSS Study Group"):
    head = f'<meta name="citation_doi" content="{doi}"><meta name="citation_author" content="{group}">'
    body = f"<h1>Moss</h1><h2>Results</h2><p>{TEXT[0]}<h2>Members of the MOSS Study Group</h2><p>{LIST}"
    return f"<!DOCTYPE html><html><head>{head}</head><body>{body}</body></html>"


def in_pubmed(*people, **others):
    """Each of the people is a surname and a given name. The first has an ORCID."""
    identifiers = [f'<Identifier Source="ORCID">{OTHER_ORCID}</Identifier>', *[""] * len(people)]
    listed = "".join(
        f"<Investigator><LastName>{surname}</LastName><ForeName>{given}</ForeName>{identifier}</Investigator>"
        for (surname, given), identifier in zip(people, identifiers, strict=False)
    )
    return pubmed(pubmed_article(more=f"<InvestigatorList>{listed}</InvestigatorList>", **others))


def load_files(folder, files, *options):
    for name, text in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return coi("load", *(folder / name for name in files), *options)


def review(identifier=None):
    return review_of(sources().get(**{"article__identifier": identifier} if identifier else {}))


def accept(user, names=None, identifier=None):
    shown = review(identifier)
    names = shown.names if names is None else names
    return answer_investigators(by(user), shown.source.article_id, shown.version, names, shown.chosen)


def investigators():
    return sorted(Author.objects.filter(investigator=True).values_list("name", flat=True))
