"""Jobs for the tests, in a module that a worker process can import."""

import os
import time
from pathlib import Path

from django.utils import timezone

from curation.actions.recluster import recluster
from curation.errors import Refused
from curation.models import Article, Author, Code, Coding, Dyad, Name, Placement, Relation, Run, User


def succeed(execution):
    execution.progress("Counting", 0.5)
    execution.log("Counted to three")
    with execution.publishing() as study:
        study.data_version += 1
        study.save()
        execution.outcome, execution.result = "Counted.", {"pid": os.getpid()}


def stage(execution):
    job = execution.job
    coder = User.objects.create(username="newcomer", imported=True)
    article = Article.with_staged.create(identifier="staged", statement="", staged_by=job)
    author = Author.with_staged.create(article=article, identifier="1", staged_by=job)
    coding = Coding.with_staged.create(
        article=article, coder=coder, codebook_version=1, created_at=timezone.now(), staged_by=job
    )
    name, _ = Name.objects.get_or_create(text="Zelvarix", digest="z")
    Relation.objects.create(coding=coding, author=author, relationship=Code.objects.first(), name=name)
    run = Run.objects.create(kind="recluster", job=job, data_version=0)
    Placement.objects.create(run=run, name=name, group=name.pk, group_uses=1, uses=1, level=0)
    if published := Article.objects.first():
        Dyad.objects.create(run=run, article=published, name_a=name, name_b=name, confident=True, pair_uses=1)


def stage_then_refuse(execution):
    stage(execution)
    raise Refused("Row 3 has no coder.")


def stage_then_crash(execution):
    stage(execution)
    raise ValueError("a fault of ours")


def stage_then_wait(execution):
    """Publishes once the file named in its parameters exists."""
    stage(execution)
    while not Path(execution.job.parameters["gate"]).exists():
        execution.progress("Waiting", 0.25)
        time.sleep(0.02)
    with execution.publishing("Published."):
        for model in (Article, Author, Coding):
            model.with_staged.update(staged_by=None)
        Run.objects.update(published=True)


def publish_slowly(execution):
    with execution.publishing("Published."):
        time.sleep(execution.job.parameters["seconds"])


def recluster_then_wait(execution):
    """A real recluster. With its rows written, it publishes once the file named in its parameters exists."""

    def progress(stage, fraction, report=execution.progress):
        report(stage, fraction)
        while stage == "Applying decisions" and not Path(execution.job.parameters["gate"]).exists():
            time.sleep(0.02)

    execution.progress = progress
    recluster(execution)
