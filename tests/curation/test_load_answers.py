import random
from hashlib import blake2b

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from curation.actions import questions
from curation.actions.questions import Asking
from curation.formats.numbers import decimal_mark, plain_number
from curation.models import Article, Coding, Question, Relation
from curation.models.questions import DEFAULT_KEYS
from curation.queries.settled import settled_answers
from tests.curation.desk import article, client_of, entry, screen, submit
from tests.curation.loading import ANA, ARTICLES, AUTHORS, BEN, coi, export, load
from tests.curation.study import status
from tests.curation.test_send_back import settle

HEAD = "article_id,coder,author_id,relationship,organisation,"
NOTHING_NEW = "nothing changed"
QUESTIONS = """question,about,form,label,required,asked_if,choice,choice_label
outcome,article,choice,Main result,1,,favourable,Favours the product
outcome,,,,,,unfavourable,Does not
enrolled,article,number,Patients,,,,
why,article,text,,,outcome:unfavourable,,
amount,relation,number,Amount,,,,
"""
ANSWERED = f"""{HEAD}Main result,enrolled,why,amount,recipient,exclude,one_or_more_types,past (field)
A1,ana,p1,Consultant,Zeta Pharma,DOES NOT,"1,200","=two
lines",-2.50,Institution,no,TRUE,2019
A1,ana,p1,Equity,Zeta Pharma,unfavourable,1200,,,,,yes,
A2,ana,,,,NA,,,,,Out of scope,,
"""


def answers(identifier, coder="ana"):
    return Coding.objects.get(article__identifier=identifier, coder__username=coder, current=True).answers


@pytest.fixture
def study(db, tmp_path):
    load(tmp_path, ARTICLES, AUTHORS, QUESTIONS)


def test_answers_as_people_type_them(study, tmp_path):
    load(tmp_path, ANSWERED)
    assert answers("A1") == {"outcome": "unfavourable", "enrolled": "1200", "why": "=two\nlines", "exclude": "no"}
    assert answers("A2") == {"exclude": "out_of_scope"}
    first = Relation.objects.order_by("id").first()
    assert first.answers == {"amount": "-2.5", "recipient": "institution", "one_or_more_types": "yes"}
    assert first.fields == {"past": "2019"}
    [tie] = export(tmp_path, "relations")
    assert (tie["relationship"], tie["possible_types"], tie["amount"]) == ("one or more", "Consultant; Equity", "-2.5")
    for again in (ANSWERED, ANSWERED.replace("DOES NOT", "Unfavourable"), QUESTIONS):
        assert NOTHING_NEW in load(tmp_path, again)


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
def test_a_round_trip_into_another_study(transactional_db, tmp_path, extension):
    consensus = ANSWERED.replace("coder", "adjudicator").replace("ana", "cy").replace("Out of scope", "Duplicate")
    load(tmp_path, ARTICLES, AUTHORS, QUESTIONS, ANSWERED, BEN, consensus)
    tables, folder = ("articles", "authors", "questions", "codings", "consensus"), tmp_path / "out"
    folder.mkdir()
    for what in tables:
        coi("export", what, "--out", folder / f"{what}.{extension}")
    before = [export(tmp_path, what) for what in (*tables, "relations")]
    assert NOTHING_NEW in coi("load", folder)
    coi("flush", "--no-input")
    coi("load", folder)
    after = [export(tmp_path, what) for what in (*tables, "relations")]
    for row in before[-1] + after[-1]:
        del row["cluster"], row["credited"]
    assert after == before
    assert settled_answers()[article("A2").pk] == {"exclude": "duplicate"}


@pytest.mark.parametrize("key", DEFAULT_KEYS)
@pytest.mark.parametrize("cell", ["yes", "duplicate", "ask Ben"])
def test_a_column_that_only_shares_a_default_name_stays_a_field(study, tmp_path, key, cell):
    sheet = f"{HEAD}{key}\nA1,ana,p1,Consultant,Zeta,{cell}\n"
    assert "not read as answers" in load(tmp_path, sheet)
    assert (answers("A1"), *Relation.objects.values_list("answers", "fields").get()) == ({}, {}, {key: cell})
    assert export(tmp_path, "codings")[0][key] == cell


def test_a_funding_status_alone_is_read_with_ticks_and_plain_words(study, tmp_path):
    rows = "A1,ana,p1,Consultant,Zeta,Not stated,,X\nA2,ana,,,,None,Yes,\n"
    load(tmp_path, f"{HEAD}Funding status,Exclude,Unpaid\n{rows}")
    assert (answers("A1"), Relation.objects.get().answers) == ({"funding_status": "not_stated"}, {"unpaid": "yes"})
    assert answers("A2") == {"funding_status": "declared_none", "exclude": "other"}


def test_the_released_digest_still_holds(study, tmp_path):
    load(tmp_path, f"{HEAD}past\nA1,ana,,Funded the study,Zeta,yes\n")
    code = Relation.objects.get().relationship_id
    rows = f'[[["", {code}, "Zeta", 0, ["past", "yes"]]], []]'
    assert Coding.objects.get().digest == blake2b(rows.encode(), digest_size=16).hexdigest()


@pytest.mark.parametrize(
    ("heading", "options"), [("answer: past", ()), ("Answer.past", ()), ("Ended", ("--column", "Ended=past"))]
)
def test_saying_that_a_column_is_answers(study, tmp_path, heading, options):
    load(tmp_path, f"{HEAD}{heading}\nA1,ana,p1,Consultant,Zeta,Y\n", options=options)
    assert Relation.objects.get().answers == {"past": "yes"}


def test_a_flat_sheet_keeps_answers_out_of_the_articles_fields(study, tmp_path):
    sheet = "id,statement,coder,relationship,organisation,year,Interests Status\nA9,None.,ana,,,2020,declared none\n"
    load(tmp_path, sheet, options=("--require", 2))
    assert (article("A9").fields, answers("A9")) == ({"year": "2020"}, {"interests_status": "declared_none"})
    assert export(tmp_path, "codings") == []


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A1,ana,p1,Consultant,Z,good,,", "row 2, column outcome: .* no choice “good”. Its choices are favourable"),
        ("A1,ana,p1,Consultant,Z,,about 40,", "row 2, column enrolled: .* takes a number"),
        ("A1,ana,p1,Consultant,Z,,1e99,", "row 2, column enrolled: .* takes a number"),
        ("A1,ana,p1,Consultant,Z,,4,\nA1,ana,p2,Equity,Z,,5,", 'row 3, column enrolled: this coder gives "4"'),
        ("A2,ana,,,,,,7", "row 2, column amount: .* this row has none"),
    ],
)
def test_errors_are_located(study, tmp_path, rows, message):
    with pytest.raises(CommandError, match=message):
        load(tmp_path, f"{HEAD}outcome,enrolled,amount\n{rows}\n")
    assert not Coding.objects.exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("enrolled,article", "past,article", "row 4.* is a choice about the relation"),
        ("enrolled,article", "year,article", "row 4.* already heads"),
        ("article,number", "article,date", "row 4.* must be one of"),
        ("outcome:unfavourable", "outcome:good", "row 5.* can only follow"),
    ],
)
def test_bad_questions(db, tmp_path, old, new, message):
    with pytest.raises(CommandError, match=message):
        load(tmp_path, QUESTIONS.replace(old, new))
    assert Question.objects.count() == len(DEFAULT_KEYS)


def test_a_sheet_of_answers_adds_to_settled_codings(study, tmp_path, curator):
    load(tmp_path, ANA, BEN)
    article("A1").authors.filter(identifier="p1").update(identifier="Ash")
    settle(curator, "A1", "Zeta Pharma")
    sheet = "article_id,coder,outcome\nA1,ana,favourable\nA1,ben,Favours the product\n"
    load(tmp_path, sheet)
    assert (status("A1"), settled_answers()[article("A1").pk]) == ("adjudicated", {"outcome": "favourable"})
    assert Relation.objects.filter(coding__current=True, coding__coder__username="ben").count() == 2
    assert NOTHING_NEW in load(tmp_path, sheet) and not Article.objects.exclude(fields={})
    with pytest.raises(CommandError, match='"cy" has no coding'):
        load(tmp_path, "article_id,coder,outcome\nA1,cy,favourable\n")


def test_a_correction_without_the_column_keeps_the_answers(study, tmp_path):
    load(tmp_path, f"{HEAD}outcome,amount\nA1,ana,p1,Consultant,Zeta,favourable,5\n")
    assert NOTHING_NEW in load(tmp_path, f"{HEAD[:-1]}\nA1,ana,p1,Consultant,Zeta\n")
    load(tmp_path, f"{HEAD[:-1]}\nA1,ana,p1,Consultant,Zeta\nA1,ana,p2,Equity,Orbis\n")
    assert answers("A1") == {"outcome": "favourable"}
    assert [row["amount"] for row in export(tmp_path, "codings")] == ["5", ""]
    assert NOTHING_NEW in coi("load", tmp_path / "exported.csv")


def test_an_old_file_undoes_no_correction_once_its_column_is_a_question(study, tmp_path, curator):
    sheet = f"{HEAD}phase\nA1,curator,p1,Consultant,Zeta,3\nA2,curator,,,,2\n"
    load(tmp_path, sheet)
    submit(client := client_of(curator), screen(client, article=article("A1").pk))
    questions.add(curator, "article", "number", Asking("Phase"))
    assert "1 corrected" in (report := load(tmp_path, sheet)) and "1 left out" in report
    assert (answers("A1", "curator"), answers("A2", "curator")) == ({}, {"phase": "2"})


def test_the_preview_says_which_columns_are_answers(study, admin):
    client = client_of(admin)
    page = client.post("/load/", {"files": SimpleUploadedFile("a.csv", ANSWERED.encode())}, follow=True)
    read_as = {each.text: each.column for each in page.context["tables"][0].headings}
    assert read_as["Main result"] == "answer: outcome"
    page = client.post(page.request["PATH_INFO"], {"heading": "a.csv:enrolled", "column": "field"})
    assert page.context["plan"].codings[0].ties[0].fields["enrolled"] == "1,200"


@pytest.mark.parametrize(("point", "group"), [(".", ""), (".", ","), (",", "."), (",", " "), (".", "’"), (",", "")])
def test_a_column_of_numbers_in_any_convention(point, group):
    draw = random.Random(0)
    numbers = [2.5, *(round(draw.uniform(-1, 1) * 10 ** draw.randrange(8), draw.randrange(4)) for _ in range(200))]
    cells = [f"{each:_}".removesuffix(".0").replace(".", point).replace("_", group) for each in numbers]
    mark = decimal_mark(cells, semicolons=point == ",")
    assert [float(plain_number(cell, mark)) for cell in cells] == numbers


def test_a_number_that_could_be_two():
    with pytest.raises(ValueError, match=r"could be 1\.2 or 1200"):
        plain_number("1.200", decimal_mark(["1.200", "40"], semicolons=True))


def test_an_export_of_answers_given_here_loads_as_nothing_new_even_after_a_correction(study, tmp_path, coder):
    load(tmp_path, ANA)
    client, tie = client_of(coder), entry("A1", "Zeta", author="p1", answers={"amount": "0.00001"})
    submit(client, screen(client, article=article("A1").pk), tie, answers={"outcome": "unfavourable", "why": "A\nB"})
    assert "A\nB" in [row["why"] for row in export(tmp_path, "codings")]
    assert NOTHING_NEW in coi("load", tmp_path / "exported.csv")
    submit(client, screen(client, article=article("A1").pk), tie, answers={"outcome": "favourable"})
    assert "1 left out" in coi("load", tmp_path / "exported.csv")
    assert answers("A1", "coder") == {"outcome": "favourable"}
