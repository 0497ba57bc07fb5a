"""Time the export of the corpus's codings in each format, and the refusal of tables that are past a limit."""

from collections.abc import Iterable
from itertools import chain, repeat
from pathlib import Path

from benchmarks.harness import COI, scratch_study, timed_command, timed_process


def past_limits() -> dict[str, Iterable[str]]:
    articles, authors = ["article_id,statement\n"], ["article_id,author_id,author_name\n"]
    ordinary = (f"A{number},{number},Ash\n" for number in range(3_000_000))
    return {
        "a name, in 70 MB": chain(authors, [f"A,1,{'x' * 1001}\n"], ordinary),
        "a statement of 200 MB in one line": chain(articles, ["A1,"], repeat("x" * 10**6, 200)),
        "a statement of 100 MB in many lines": chain(articles, ['A1,"'], repeat("some text\n" * 10**5, 100), '"'),
        "3 million authors of an article": chain(authors, (f"A1,{number},Ash\n" for number in range(3_000_000))),
        "a file of 501 MB": chain(articles, repeat("A1,x\n" * 200_000, 501)),
    }


def refusals(folder: Path) -> None:
    for label, parts in past_limits().items():
        with (folder / "large.csv").open("w") as file:
            file.writelines(parts)
        timed_process(f"refuse {label}", [*COI, "load", folder / "large.csv"], refused=True)


def main() -> None:
    with scratch_study(__doc__) as (data, folder):
        timed_command("load the corpus", "load", data / "corpus")
        for extension in ("csv", "tsv", "xlsx", "jsonl"):
            timed_command(f"export codings as {extension}", "export", "codings", "--out", folder / f"out.{extension}")
        timed_command("load the workbook again", "load", folder / "out.xlsx")
        refusals(folder)


if __name__ == "__main__":
    main()
