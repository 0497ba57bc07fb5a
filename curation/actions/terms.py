"""A curator's changes to the term list: one term at a time, or a file."""

from django.core.files import File

from curation.actions.load_terms import FIELDS, TermsPlan, change_terms, row_of
from curation.actions.uploads import GONE, store_upload
from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused, Stale
from curation.formats.problems import Problems
from curation.formats.tables import Source
from curation.formats.term_lists import read_term_list
from curation.jobs import Execution, submit
from curation.jobs.follow_focus import read_soon
from curation.models import Job, Role, Term, Upload, UploadedFile, User
from curation.queries.focus_reading import LOAD_TERMS
from curation.queries.terms import Wording, listed_terms, term_version


def save_term(user: User, wording: Wording, term_id: int | None = None, version: int = 0) -> Term:
    """Add a term, or change the one whose `version` the person saw. Removing it is a change like any other."""
    require_role(user, Role.CURATOR)
    if not wording.identifier or not wording.names:
        raise Refused("A term needs an id and a name.")
    with study_transaction():
        holder = listed_terms().filter(identifier=wording.identifier).first()
        term = Term.objects.get(pk=term_id) if term_id else None
        if (same := term or holder) and Wording.of(same) == wording:
            return same
        if term and term_version(term) != version:
            raise Stale("Someone changed this term meanwhile. Compare yours with it, and save again to overrule them.")
        if holder and holder != term and not wording.removed:
            raise Refused(f"The id “{wording.identifier}” belongs to “{holder}”.")
        if term:
            change_terms(user, {term.pk: (Wording.of(term), wording)})
        else:
            term = Term.objects.create(**dict(zip(FIELDS, row_of(wording), strict=True)))
        read_soon()
    return term


def start_upload(user: User, file: File | None, replace: bool) -> Job:
    require_role(user, Role.CURATOR)
    if file is None:
        raise Refused("Choose a file.")
    with study_transaction():
        upload = store_upload(user, [file], Role.CURATOR)
        return submit(LOAD_TERMS, f"{__name__}.load_upload", user, {"upload": upload.pk, "replace": replace})


def load_upload(execution: Execution) -> None:
    upload = Upload.objects.filter(pk=execution.job.parameters["upload"])
    if (file := UploadedFile.objects.filter(upload__in=upload).first()) is None:
        raise Refused(GONE)
    execution.progress("Reading the file", 0)
    try:
        batch, problems = read_term_list(Source(file.name, bytes(file.content))), Problems()
        batch.replaces_terms = execution.job.parameters["replace"]
        plan = TermsPlan(batch, problems)
        problems.check()
    except Refused:
        upload.delete()
        raise
    for done in plan.stage(execution.job):
        execution.progress("Storing terms", 0.4 + 0.5 * done / len(plan.new))
    counts = "; ".join(f"{count:,} {words}" for words, count in plan.counts.items() if count)
    with execution.publishing(" ".join([f"Terms of {file.name}: {counts}.", *batch.notes])):
        plan.publish(execution.job)
        upload.delete()
        read_soon()
