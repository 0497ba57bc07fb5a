from collections.abc import Iterator

from analysis.queries.definitions import definition_named
from analysis.queries.families import counting_named
from analysis.queries.network import Network, Subject, subjects
from analysis.queries.selection import Selected, Selection
from curation.formats.graphs import Graph
from curation.formats.output import Cell
from curation.formats.problems import counted
from curation.models import Article
from curation.queries.settled import Ids

_ORGANISATION = {"organisation_type": str, "type_source": str, "registry_id": str}
NODE_ATTRIBUTES = {"kind": str, "identifier": str, "articles": int, **_ORGANISATION}
EDGE_ATTRIBUTES = {
    "ties": int,
    "relationships": str,
    "first_year": int,
    "last_year": int,
    "article_ids": str,
}
ENDS = ["subject_kind", "author_id", "author_name", "cluster", "canonical_name", *_ORGANISATION]


def whole_network(definition: str = "", roll_up: str = "") -> Graph:
    network = Network(Selected(Selection(definition=definition_named(definition), roll_up=counting_named(roll_up))))
    return graph_of(network, network.heaviest_first)


def _kind(subject: Subject) -> str:
    return "study" if subject.article else "investigator" if subject.investigator else "author"


def _node(subject: Subject) -> str:
    """A person's node keeps its id, whether a selection shows them as an author or as an investigator."""
    return f"{'study' if subject.article else 'author'}:{subject.identifier}"


def graph_of(network: Network, positions: Ids, which: str = "") -> Graph:
    """These edges, and the nodes at their ends. `which` says how they were chosen, beyond the selection."""
    selected = network.selected

    def nodes() -> Iterator[list[Cell]]:
        for cluster in sorted(set(network.cluster[positions].tolist())):
            name, *typed = selected.organisations[cluster]
            articles = network.articles_of_cluster[cluster]
            yield [f"organisation:{cluster}", name, "organisation", str(cluster), articles, *typed]
        for number, each in sorted(subjects(network.ties, set(network.subject[positions].tolist())).items()):
            articles = network.articles_of_subject[number]
            yield [_node(each), each.name, _kind(each), each.identifier, articles]

    def edges() -> Iterator[list[Cell]]:
        identifiers, keys = dict(Article.objects.values_list("id", "identifier")), selected.codes.relationship_keys
        for edge in network.edges(positions):
            subject, cluster, organisation, articles, ties, relationships, years = edge[:7]
            yield [
                _node(subject),
                f"organisation:{cluster}",
                len(articles),
                ties,
                "; ".join([keys[each] for each in relationships]),
                *((years[0], years[-1]) if years else (None, None)),
                "; ".join([identifiers[each] for each in articles]),
                _kind(subject),
                *(("", "") if subject.article else (subject.identifier, subject.name)),
                cluster,
                *organisation,
                edge.investigator_ties,
            ]

    notes = ["Settled ties of authors and studies to organisations. A weight counts distinct articles."]
    notes += [which, selected.description, *selected.caveats()]
    if (unnamed := network.unnamed) and not which:
        notes.append(f"No edge stands for the {counted(unnamed, 'tie')} to unnamed organisations or placeholders.")
    return Graph(
        ["source", "target", "weight", *EDGE_ATTRIBUTES, *ENDS, "investigator_ties"],
        edges(),
        description=" ".join(filter(None, notes)),
        nodes=nodes(),
        node_attributes=NODE_ATTRIBUTES,
        edge_attributes=EDGE_ATTRIBUTES | {"investigator_ties": int},
    )
