"""The codebook as it stands, and as it stood."""

from curation.formats.headers import fold
from curation.models import Code, CodeChange, Question
from curation.prepared import prepared


def surviving_codes() -> dict[int, Code]:
    """The code that each stored id is read as: itself, or the last of those that it was merged into."""
    codes = Code.objects.in_bulk()
    return {pk: codes[survivor] for pk, survivor in _followed({c.pk: c.merged_into_id for c in codes.values()}).items()}


def surviving_ids() -> dict[int, int]:
    return _followed(dict(prepared(lambda: Code.objects.values_list("id", "merged_into_id"))))


def _followed(merges: dict[int, int | None]) -> dict[int, int]:
    def survivor(pk: int) -> int:
        return survivor(target) if (target := merges[pk]) else pk

    return {pk: survivor(pk) for pk in merges}


def merged_type_keys() -> dict[str, str]:
    """For decisions and predictions, which name an organisation type by its key. Merged types only."""
    merged = prepared(
        lambda: Code.objects.filter(kind=Code.Kind.ORGANISATION).exclude(merged_into=None).values_list("id", "key")
    )
    surviving = surviving_codes() if merged else {}
    return {key: surviving[pk].key for pk, key in merged}


def spelling_key(spelling: str) -> str:
    """Two spellings of a type are the same if these are."""
    # A spelling of punctuation alone, such as "?", must not stand for every other such.
    return fold(spelling) or spelling.strip()


def codes_at(version: int) -> dict[int, Code]:
    """The codebook as it stood. These are for reading, and must not be saved."""
    codes = {code.pk: code for code in Code.objects.all()}
    for change in CodeChange.objects.filter(version__gt=version).order_by("-id"):
        if code := codes.get(change.code_id or 0):
            vars(code).update(change.before)
    return {pk: code for pk, code in codes.items() if code.added_in <= version}


def questions_at(version: int) -> list[Question]:
    """As `codes_at`, in the order in which they were asked."""
    questions = {question.key: question for question in Question.objects.all()}
    later = CodeChange.objects.filter(version__gt=version, code=None).order_by("-id")
    for key, before in later.values_list("question__key", "before"):
        for moved, position in before.pop("positions", {}).items():
            questions[moved].position = position
        vars(questions[key]).update(before)
    return sorted((q for q in questions.values() if q.added_in <= version), key=lambda q: (q.position, q.pk))
