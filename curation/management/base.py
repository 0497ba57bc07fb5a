import signal
import sys
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, OperationalError

from curation.errors import Refused


class StudyCommand(BaseCommand):
    """A `coi` command. Subclasses implement `run`, and raise `Refused` for bad input."""

    needs_database = True
    # Django's checks import every view, which would slow each command's start. CI runs them.
    requires_system_checks = []
    suppressed_base_arguments = {
        "--force-color", "--no-color", "--pythonpath", "--settings", "--traceback", "--verbosity", "--version",
    }  # fmt: skip

    def run(self, **options: Any) -> None:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            if self.needs_database:
                from curation.management.database import prepare_database

                prepare_database()
            self.run(**options)
        except (Refused, PermissionDenied) as refusal:
            raise CommandError(str(refusal)) from refusal
        except OSError as error:
            reason = error.strerror or str(error)
            raise CommandError(f"{error.filename}: {reason}." if error.filename else f"{reason}.") from error
        except DatabaseError as error:
            # These two mean a server that is away, a full disk or a damaged file; the other kinds are our faults.
            if isinstance(error, OperationalError) or type(error) is DatabaseError:
                raise CommandError(f"The database cannot be used: {error}") from error
            raise
        except KeyboardInterrupt:
            raise CommandError("Stopped.", returncode=130) from None

    def run_from_argv(self, argv: list[str]) -> None:
        # Like Ctrl+C, so that a job is cancelled at once and the next command need not wait to find it dead.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # The flag makes Django raise the error, where it would print "CommandError: " before the message.
        try:
            super().run_from_argv([*argv[:2], "--traceback", *argv[2:]])
        except CommandError as error:
            self.stderr.write(str(error))
            sys.exit(error.returncode)
