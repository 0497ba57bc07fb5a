from argparse import ArgumentParser
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.urls import reverse
from filelock import FileLock, Timeout

from curation.actions.audits import draw_audit
from curation.demo import write_demo_files
from curation.demo.account import demo_token
from curation.demo.answers import invent_conclusions, write_demo_answers
from curation.demo.batches import add_coding_batches
from curation.demo.families import add_families
from curation.demo.gold import write_demo_gold
from curation.demo.groups import add_group_articles
from curation.demo.products import write_demo_products
from curation.demo.registry import write_demo_registry
from curation.errors import Refused
from curation.management.base import StudyCommand
from curation.management.database import prepare_database
from curation.management.server import DEFAULT_PORT, LOOPBACK, listen, port_number, serve
from curation.models import Audit, Job, Study, User


class Command(StudyCommand):
    help = "Try the product on a small invented study. It has a folder of its own, and keeps your work between starts."
    # The database is prepared here, after --fresh has had its turn.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=port_number, default=DEFAULT_PORT + 1, help="default %(default)s")
        parser.add_argument("--fresh", action="store_true", help="discard the work done in the demo, and start again")

    def run(self, **options: Any) -> None:
        if not settings.DEMO:
            raise Refused("Start the demo with `coi demo`, which keeps it apart from your own study.")
        settings.DATA_DIR.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        settings.DATA_DIR.mkdir(exist_ok=True, mode=0o700)
        # Written before anything else, so it tells the demo's folder from a study that someone keeps under that name.
        marker = settings.DATA_DIR / "invented"
        if not marker.exists() and (settings.DATA_DIR / "study.sqlite3").exists():
            raise Refused(
                f"{settings.DATA_DIR} holds a study that is not the demo. Set COI_DATA_DIR to another folder."
            )
        marker.touch()
        try:
            with FileLock(settings.DATA_DIR / "demo.lock", timeout=0), listen(LOOPBACK, options["port"]) as listener:
                self.prepare(options["fresh"])
                serve(listener, self.announce)
        except Timeout:
            raise Refused("The demo is already running. Use the link that it printed, or stop it first.") from None

    def prepare(self, fresh: bool) -> None:
        if not fresh:
            prepare_database()
            if Study.get().grouping_id:
                return
        # Also after an interrupted build, which nobody can have worked in.
        if fresh or Job.objects.exists() or User.objects.exists():
            connection.close()
            for path in settings.DATA_DIR.glob("*.sqlite3*"):
                path.unlink()
            prepare_database()
        print("Building the demo study.", flush=True)
        self.build()

    def build(self) -> None:
        Study.objects.update(is_demo=True)
        with TemporaryDirectory() as folder:
            files = write_demo_files(Path(folder))
            conclusions = invent_conclusions(files[2])
            files += write_demo_answers(Path(folder), files[2], conclusions)
            files += write_demo_products(Path(folder), files[0], conclusions)
            call_command("load", *map(str, files), str(write_demo_gold(Path(folder))), stdout=StringIO())
            call_command("registry", str(write_demo_registry(Path(folder))), no_recluster=True, stdout=StringIO())
        add_coding_batches()
        add_group_articles()
        call_command("recluster", stdout=StringIO())
        add_families()
        # With twenty articles a year, no organisation reaches the usual minimum.
        call_command("influence", minimum=5, stdout=StringIO())
        draw_audit(None, Study.get().grouping_id or 0, Audit.Kind.MERGES, size=24)

    def announce(self, address: str) -> str:
        return (
            f"Open this link to enter the demo as its admin:\n  {address}{reverse('enter_demo', args=[demo_token()])}"
        )
