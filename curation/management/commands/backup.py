from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from curation.backup.saving import save_backup
from curation.backup.schema import applied_migrations
from curation.management.base import StudyCommand
from curation.management.database import one_command_at_a_time, prepare_database


class Command(StudyCommand):
    help = "Write the whole study to one file. People can go on working meanwhile."
    # A study is saved as it is, so that a backup can come between installing a new version and its first use.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a zip archive, by any name")

    def run(self, **options: Any) -> None:
        with one_command_at_a_time():
            is_new = not applied_migrations()
        if is_new:
            prepare_database()
        manifest = save_backup(options["file"])
        self.stdout.write(f"Wrote {manifest.contents} to {options['file']}.")
