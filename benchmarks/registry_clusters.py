"""Clusters of the disclosure names with and without the registry: python -m benchmarks.registry_clusters DATA

The name linker is cross-validated by organisation. The rules that apply the registry were chosen on this same gold.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from benchmarks.linker_quality import NIH, cross_validate, folds, report_clusters
from linking.names.grouping import Grouping, group_names
from linking.names.linker import Linker
from linking.names.pool import Pool
from linking.registry.grouping import regroup
from linking.registry.linker import Mention, RegistryLinker
from linking.registry.reading import read_registry
from scripts.data_files import read_uses
from scripts.linker_examples import gather_all


def main(data: Path) -> None:
    trained = folds(gather_all(data))
    registry = RegistryLinker(read_registry(data / "registry/ror-data.zip"))
    links = registry.link([Mention(name) for name in read_uses(data / "names/disclosure_names.csv")])
    groupings: dict[int, Grouping] = {}

    def by_names(pool: Pool, linker: Linker, uses: Sequence[int]) -> Grouping:
        if id(linker) not in groupings:
            groupings[id(linker)] = group_names(pool, linker, uses=uses)
        return groupings[id(linker)]

    def with_registry(pool: Pool, linker: Linker, uses: Sequence[int]) -> Grouping:
        return regroup(pool, by_names(pool, linker, uses), links, registry.knowledge, uses=uses)

    for label, grouper in (("Names alone", by_names), ("With the registry", with_registry)):
        outcomes = cross_validate(data, "disclosure", trained, grouper)
        report_clusters(label, outcomes)
        report_clusters(f"{label}, without NIH", [each for each in outcomes if each.entity != NIH])


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds names/ and registry/")
    main(parser.parse_args().data)
