"""Quality and speed on the funder names: python -m benchmarks.registry_funders DATA [--part test]

The shipped scorer learnt from the development part, so only the test part's figures are fair.
"""

import tempfile
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.harness import timed_command
from linking.registry.candidates import Match
from linking.registry.linker import Linked, Mention, RegistryLinker
from linking.registry.reading import read_registry
from scripts.train_registry import funder_gold

BANDS = (0.2, 0.4, 0.6, 0.8, 0.95)


def report_links(label: str, gold: Sequence[str], answers: Iterable[str | None]) -> None:
    pairs = list(zip(gold, answers, strict=True))
    given = [id == answer for id, answer in pairs if id and answer]
    absent = [bool(answer) for id, answer in pairs if not id]
    print(
        f"  {label:<36} precision {fmean(given):.3f} (n = {len(given)}), "
        f"recall {sum(given) / (len(pairs) - len(absent)):.3f} (n = {len(pairs) - len(absent)}), "
        f"linked though absent {fmean(absent):.3f} (n = {len(absent)})"
    )


def report_calibration(gold: Sequence[str], links: Sequence[Linked]) -> None:
    best = [(link.score, link.candidates[0].id == id) for id, link in zip(gold, links, strict=True) if link.candidates]
    said, right = np.array(best).T
    for band in np.unique(bands := np.digitize(said, BANDS)):
        rows = bands == band
        print(f"  said {said[rows].mean():.2f}, right {right[rows].mean():.2f} (n = {rows.sum()})")


def report_quality(linker: RegistryLinker, names: Sequence[str], gold: Sequence[str]) -> None:
    index, knowledge = linker.index, linker.knowledge

    def ids(matches: Iterable[Match]) -> list[str]:
        return [knowledge.entities[match.entity].id for match in matches if match.entity < len(knowledge)]

    def most_popular(matches: Iterable[Match]) -> str | None:
        return max(ids(matches), key=lambda id: knowledge[id].popularity, default=None)

    queries = [index.prepare(name) for name in names]
    found = index.look_up(queries)
    exact = [[match for match in each if match.alias == q.words] for q, each in zip(queries, found, strict=True)]
    stages = {
        "same name": exact,
        "+ names held within": [[match for match in each if match.span] for each in found],
        "+ acronyms": [[match for match in each if match.span or match.acronym] for each in found],
        "+ similar names": found,
        "screened": [index.screen(each) for each in found],
    }
    print("Candidates")
    for label, lists in stages.items():
        recall = [id in ids(each) for id, each in zip(gold, lists, strict=True) if id]
        print(f"  {label:<36} recall {fmean(recall):.3f} (n = {len(recall)}) with {fmean(map(len, lists)):.1f}")
    print("Links")
    report_links("same name, most popular", gold, map(most_popular, exact))
    report_links("first candidate, never declining", gold, (most_popular(each[:1]) for each in stages["screened"]))
    links = linker.link([Mention(name) for name in names])
    report_links("scored, and declining", gold, (link.id for link in links))
    print("Calibration of the best candidate's score")
    report_calibration(gold, links)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds registry/")
    parser.add_argument("--part", choices=["dev", "test"], default="dev")
    parser.add_argument("--untimed", action="store_true", help="leave out the timing of link_names")
    arguments = parser.parse_args()
    names, dump = (arguments.data / "registry" / file for file in ("funder_names.csv", "ror-data.zip"))
    if not arguments.untimed:
        with tempfile.TemporaryDirectory() as folder:
            timed_command("link_names", "link_names", names, "--registry", dump, "--out", Path(folder) / "links.csv")
    labels = funder_gold(arguments.data, arguments.part)
    report_quality(RegistryLinker(read_registry(dump)), list(labels), list(labels.values()))
