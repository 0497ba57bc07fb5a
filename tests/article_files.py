"""Small invented files of articles."""

import io
import zipfile

ORCID = "0000-0002-1825-0097"


def contrib(surname, given, inner=""):
    name = f"<name><surname>{surname}</surname><given-names>{given}</given-names></name>"
    return f'<contrib contrib-type="author">{name}{inner}</contrib>'


BYLINE = contrib("Ash", "Ann") + contrib("Birch", "Bo")


def jats(back="", body="", meta="", byline=BYLINE, after="", doi="10.5555/one"):
    return (
        "<article><front><journal-meta><journal-title>Annals of Moss</journal-title></journal-meta><article-meta>"
        f'<article-id pub-id-type="doi">{doi}</article-id><title-group><article-title>Moss</article-title>'
        f"</title-group><contrib-group>{byline}</contrib-group><pub-date><year>2021</year></pub-date>{meta}"
        f"</article-meta></front><body>{body}</body><back>{back}</back>{after}</article>"
    )


def declaring(text, **others):
    return jats(f'<fn-group><fn fn-type="conflict"><p>{text}</p></fn></fn-group>', **others)


def pubmed_article(pmid="31000001", doi="10.5555/ONE", statement="", more="", authors=None):
    authors = authors or (
        f'<Author><LastName>Ash</LastName><ForeName>Ann B</ForeName><Identifier Source="ORCID">{ORCID}</Identifier>'
        "<AffiliationInfo><Affiliation>Fen University</Affiliation></AffiliationInfo></Author>"
        "<Author><LastName>Birch</LastName><ForeName>B</ForeName></Author>"
        "<Author><CollectiveName>The MOSS Group</CollectiveName></Author>"
    )
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><Journal><JournalIssue><PubDate>"
        "<MedlineDate>2021 Jan-Feb</MedlineDate></PubDate></JournalIssue><Title>Annals of moss</Title></Journal>"
        f"<ArticleTitle>Moss.</ArticleTitle><AuthorList>{authors}</AuthorList><GrantList><Grant><GrantID>G1</GrantID>"
        f"<Agency>Fen Trust</Agency></Grant></GrantList></Article><CoiStatement>{statement}</CoiStatement>{more}"
        f'</MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="doi">{doi}</ArticleId></ArticleIdList>'
        '<ReferenceList><Reference><ArticleIdList><ArticleId IdType="pmc">PMC9</ArticleId></ArticleIdList></Reference>'
        "</ReferenceList></PubmedData></PubmedArticle>"
    )


def pubmed(*articles):
    return f"<PubmedArticleSet>{''.join(articles)}</PubmedArticleSet>"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
