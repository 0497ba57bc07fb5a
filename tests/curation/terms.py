"""A small study with abstracts and a term list."""

from curation.actions.focus import answer_focus
from curation.models import Article, Term
from curation.queries.focus import focus_of
from tests.curation.loading import export, load
from tests.curation.study import by, load_codings, recluster

TERMS = """id,name,kind,maker
D1,zorvastatin,drug,Zorvane
D1,Zorvex,,
D2,quillomab,drug,"Quillotex, Inc.; Marbrelle"
P1,Fictibacter somnians,pathogen,
"""
STUDIES_ZORVASTATIN = (
    "Zorvastatin in heart failure,Earlier trials used quillomab. We gave zorvastatin to 90 patients. "
    "Zorvex lowered deaths. Zorvastatin was safe. We conclude that zorvastatin works."
)
STUDIES_QUILLOMAB = (
    "Quillomab in asthma,We gave quillomab to 40 patients. Quillomab eased wheezing. We conclude that quillomab works."
)
ABSTRACTS = f"""article_id,title,abstract
A1,{STUDIES_ZORVASTATIN}
A2,{STUDIES_QUILLOMAB}
A3,Zorvastatin with no abstract,
"""


def load_articles_with_ties(folder):
    rows = [("A1", "ana", "Zorvane Inc"), ("A1", "ana", "Quillotex", "Equity", "Birch"), ("A3", "ana", "Zorvane")]
    rows += [("A2", "ana", "Quillotex", "Funded the study", ""), ("A2", "ana", "Zorvane"), ("A4", "ana", "Hawthrex")]
    load_codings(folder, rows)
    load(folder, ABSTRACTS)
    recluster()


def load_study(folder):
    load_articles_with_ties(folder)
    return load(folder, TERMS)


def term(identifier):
    return Term.objects.get(identifier=identifier, removed=False)


def shown(article):
    return focus_of([Article.objects.get(identifier=article)])[0]


def fields_of_answer(article, **said):
    answers = [{"term": term(identifier).pk, "focus": focus} for identifier, focus in said.items()]
    return {"article_id": shown(article).article.pk, "version": shown(article).version, "answers": answers}


def answer(user, article, **said):
    return answer_focus(by(user), **fields_of_answer(article, **said))


def verdicts(folder):
    return {(row["article_id"], row["id"]): (row["focus"], row["status"]) for row in export(folder, "focus")}
