"""What is wrong with a file, and where."""

from typing import NamedTuple, NoReturn

from curation.errors import Refused

MOST_PROBLEMS = 20


class Place(NamedTuple):
    """`origin` names the file and its sheet. Rows are numbered as a spreadsheet shows them."""

    origin: str
    row: int | None = None

    def __str__(self) -> str:
        return self.origin if self.row is None else f"{self.origin}, row {self.row}"

    def says(self, message: str, column: str = "") -> str:
        return f"{self}, column {column}: {message}" if column else f"{self}: {message}"


class BadInput(Refused):
    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class UnknownKind(BadInput):
    """A file that holds no table of the kinds asked for."""


class BadFiles(BadInput):
    """Files that cannot be read, beside others that could be loaded without them."""


class TooManyProblems(BadInput):
    pass


class Problems:
    """Gathers problems, so that one attempt shows many, and gives up on a file that is wrong throughout."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, place: Place, column: str, message: str) -> None:
        if len(self.found) >= MOST_PROBLEMS:
            raise TooManyProblems(*self.found, f"There are more problems than these {len(self.found)}.")
        self.found.append(place.says(message, column))

    def stop(self, place: Place, column: str, message: str) -> NoReturn:
        """For input past a limit, whose rest is not worth reading."""
        raise TooManyProblems(*self.found, place.says(message, column))

    def check(self) -> None:
        if self.found:
            raise BadInput(*self.found)


def quoted(text: str) -> str:
    line = " ".join(text[:200].split())
    return f'"{line}"' if len(line) <= 80 else f'"{line[:79]}…"'


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
