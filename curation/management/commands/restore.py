from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from curation.backup.restoring import open_backup, restore_backup
from curation.management.base import StudyCommand
from curation.management.database import one_command_at_a_time


class Command(StudyCommand):
    help = "Put a backup's study into this data folder or database."
    # The file is checked before any database is made.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="made by `coi backup`, in this version or an earlier"
        )
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--replace", action="store_true", help="replace the study that is here, keeping a backup")
        choice.add_argument("--check", action="store_true", help="only check that the file is whole")

    def run(self, **options: Any) -> None:
        backup = open_backup(options["file"])
        described = f"{backup.manifest.contents}, as of {backup.manifest.made_at}"
        if options["check"]:
            self.stdout.write(f"{backup.path} is whole. It holds {described}.")
            return
        with one_command_at_a_time():
            replaced = restore_backup(backup, options["replace"])
        self.stdout.write(f"Restored {described}.")
        if replaced:
            self.stdout.write(f"The study that was here is kept in {replaced}.")
