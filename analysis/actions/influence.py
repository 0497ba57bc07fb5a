"""Run the influence analysis as a job, and store its result."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django import forms

from analysis.models import NULL_MODELS, Efficiency, InfluenceRun
from analysis.queries.definitions import as_it_stands, definition_named
from analysis.queries.engagements import Year, read_years, what_to_load
from analysis.queries.families import NO_FAMILIES, Counting, Families, has_families
from analysis.queries.influence import broad_types, counting_of, current_basis
from analysis.queries.scope import Scope, left_out
from analysis.queries.ties import Publication
from curation.actions.writing import insert_in_chunks, require_role, study_transaction
from curation.errors import Refused
from curation.formats.problems import counted
from curation.jobs import Execution, submit
from curation.models import Cluster, Job, Role, User
from curation.queries.exports import EXPORTS
from curation.queries.snapshot import snapshot

KIND = "influence"
DEFAULTS = {"graphs": 1000, "minimum": 16, "seed": 1, "roll_up": "", "definition": "", "investigators": False}
_FIELDS = (
    "run", "year", "cluster", "name", "type", "type_source", "broad_type", "authors", "engagements", "total", "optimal",
    *(f"{null_model}_{figure}" for null_model in NULL_MODELS for figure in ("mean", "deviation", "p", "adjusted_p")),
)  # fmt: skip


class Settings(forms.Form):
    graphs = forms.IntegerField(label="Random graphs", min_value=1, max_value=10_000)
    minimum = forms.IntegerField(label="Fewest engagements", min_value=1, max_value=1_000_000)
    seed = forms.IntegerField(label="Seed", min_value=0, max_value=2**53 - 1)
    roll_up = forms.ChoiceField(label="How organisations count", choices=Counting, required=False)
    definition = forms.CharField(label="Definition of a tie", required=False)
    investigators = forms.BooleanField(label="Include investigators", required=False)


def checked(given: Any) -> dict[str, Any]:
    form = Settings(given)
    if not form.is_valid():
        raise Refused(" ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
    settings, counting = form.cleaned_data, form.cleaned_data["roll_up"]
    if counting and not has_families():
        raise Refused(NO_FAMILIES)
    definition = definition_named(settings["definition"])
    if definition.subjects == definition.Subjects.STUDIES:
        raise Refused(f"“{definition}” counts only ties of the study, and this analysis is of authors’ ties.")
    return settings | {"roll_up": bool(counting), "at_publication": counting == Counting.AT_PUBLICATION}


def start(user: User, given: Any) -> Job:
    require_role(user, Role.CURATOR)
    settings = checked(given)
    with study_transaction():
        running = Job.objects.filter(kind=KIND, state=Job.State.RUNNING, cancel_requested=False, parameters=settings)
        return running.first() or submit(KIND, f"{__name__}.analyse", user, settings)


def analyse(execution: Execution) -> None:
    # What an interrupted attempt left. No reader sees it.
    InfluenceRun.objects.filter(published=False).delete()
    with snapshot():
        run, rows = _work_out(execution)

    run.save()
    for done in insert_in_chunks(Efficiency, _FIELDS, [(run.pk, *row) for row in rows]):
        execution.progress("Storing the result", 0.95 + 0.05 * done / len(rows))
    with execution.publishing(_outcome(run), {"influence_run": run.pk, "url": run.get_absolute_url()}):
        run.published = True
        run.save(update_fields=["published"])


def _work_out(execution: Execution) -> tuple[InfluenceRun, list[tuple[Any, ...]]]:
    execution.progress("Reading ties and h-indices", 0)
    settings, scope = dict(execution.job.parameters), Scope()
    definition = definition_named(settings.pop("definition", ""))
    published = scope.for_authors(definition)
    if advice := what_to_load(published):
        raise Refused(" ".join(advice))
    run = InfluenceRun(basis=current_basis(scope.closed), definition=as_it_stands(definition), **settings)
    families = Families.current(counting_of(run))
    years = read_years(published, families, run.investigators, definition)
    if not any(year.pool for year in years):
        raise Refused("No author has an h-index for their article's year. Check that the files share their author_id.")
    run.caveats = _caveats(published, len(scope.excluded), years)
    return run, _Analysis(execution, run, years, families).rows


class _Analysis:
    """Works out the rows, and fills in the run's coverage and types."""

    def __init__(self, execution: Execution, run: InfluenceRun, years: list[Year], families: Families) -> None:
        self.execution, self.run = execution, run
        self.rows: list[tuple[Any, ...]] = []
        broad = broad_types()
        found = Cluster.objects.filter(id__among={cluster for year in years for cluster in year.engaged})
        self.clusters = {
            cluster: (families.name(cluster, name), key, source, broad.get(key, key))
            for cluster, name, key, source in found.values_list("id", "canonical_name", "type", "type_source")
        }
        run.coverage = [year.coverage | {"swaps": 0} for year in years]
        self.edges, self.edges_done = sum(each["engagements"] for each in run.coverage), 0
        for year, coverage in zip(years, run.coverage, strict=True):
            if coverage["engagements"]:
                coverage["swaps"] = self._test(year, coverage["engagements"])
                self.edges_done += coverage["engagements"]
        run.types.sort(key=lambda row: (row["null_model"], row["year"], row["type"]))

    def _test(self, year: Year, edges: int) -> int:
        # SciPy's statistics are slow to import, and pages never need them.
        from analysis.stats.influence import Graph, compare

        run = self.run
        engaged = {cluster: authors.keys() & year.pool.keys() for cluster, authors in year.engaged.items()}
        # By name, for organisations with the very same authors: ids follow the order in which files were loaded.
        clusters = sorted(filter(engaged.get, engaged), key=self.clusters.__getitem__)
        graph = Graph(year.pool, [engaged[cluster] for cluster in clusters])
        by_type = defaultdict(list)
        for index, cluster in enumerate(clusters):
            if len(engaged[cluster]) >= run.minimum:
                by_type[self.clusters[cluster][3]].append(index)

        scores = []
        for null_model, (start, share) in zip(NULL_MODELS, [(0, 0.9), (0.9, 0.1)], strict=True):
            progress = self._progress(f"{NULL_MODELS[null_model]} shuffle, {year.year}", edges * start, edges * share)
            comparison = compare(
                graph, null_model, graphs=run.graphs, minimum=run.minimum, seed=[run.seed, year.year], progress=progress
            )
            scores.append(comparison.scores)
            for key, members in by_type.items():
                predicted = sum(self.clusters[clusters[each]][2] == Cluster.TypeSource.PREDICTED for each in members)
                about = {"null_model": null_model, "year": year.year, "type": key, "predicted": predicted}
                run.types.append(about | comparison.combine(members)._asdict())

        for cluster, degree, semi in zip(clusters, *scores, strict=True):
            authors = [(author, year.pool.get(author), sorted(ids)) for author, ids in year.engaged[cluster].items()]
            authors.sort(key=lambda each: (each[1] is None, -(each[1] or 0), each[0]))
            self.rows.append((year.year, cluster, *self.clusters[cluster], authors, *degree, *semi[3:]))
        return graph.swaps

    def _progress(self, stage: str, start: float, span: float) -> Callable[[float], None]:
        def report(fraction: float) -> None:
            self.execution.progress(stage, 0.1 + 0.85 * (self.edges_done + start + span * fraction) / self.edges)

        report(0)
        return report


def _caveats(published: dict[int, Publication], excluded: int, years: list[Year]) -> list[str]:
    caveats = EXPORTS["relations"].caveats() + [left_out(excluded)] * bool(excluded)
    if silent := sum(not each.covers_authors for each in published.values()):
        caveats.append(f"It leaves out {counted(silent, 'article')} whose authors’ ties are unknown.")
    if undated := sum(each.year is None for each in published.values()):
        caveats.append(f"It leaves out {counted(undated, 'article')} with no year. Load article_id and year for them.")
    if lacking := sum(len(year.authors) - len(year.pool) for year in years):
        authors = sum(len(year.authors) for year in years)
        caveats.append(
            f"It leaves out {lacking:,} of {authors:,} authors (counted once a year) who have no h-index for the year."
        )
    return caveats


def _outcome(run: InfluenceRun) -> str:
    tested = run.efficiencies.filter(engagements__gte=run.minimum)
    if not (count := tested.values("cluster").distinct().count()):
        return f"No organisation has {counted(run.minimum, 'engagement')} in one year, so none was tested."
    years = counted(len({row["year"] for row in run.types}), "year")
    graphs = counted(run.graphs, "graph")
    return f"Tested {counted(count, 'organisation')} in {years}, against {graphs} of each null model (seed {run.seed})."
