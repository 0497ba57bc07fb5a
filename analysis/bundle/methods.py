"""A draft methods paragraph. It states only what the study's data show, and asks for the rest in square brackets."""

from collections import Counter
from collections.abc import Iterator

from django.conf import settings
from django.db.models import Count

from analysis.bundle.results import ALL_GOLD, Results, Row
from analysis.queries.definitions import definitions_in_use, statement
from curation.formats.problems import counted
from curation.models import Article, Cluster, Code, Decision
from curation.queries.clusters import live_clusters
from curation.queries.provisional import NO_STATEMENT, article_statuses
from curation.queries.types import TYPES_A_PAGE
from curation.queries.visible import visible_codings

Status, Kind = Article.Status, Decision.Kind


def methods(results: Results) -> str:
    if not results.overview.closed:
        return "No article has all its codings yet, so there is nothing to describe."
    parts = (_corpus, _coding, _agreement, _settling, _merging, _quality, _ties, _influence)
    return " ".join(sentence for part in parts for sentence in part(results))


def _estimate(row: Row, style: str = ".3f") -> str:
    if row["value"] is None:
        return "undefined"
    interval = "" if row["low"] is None else f" (95% interval {row['low']:{style}} to {row['high']:{style}})"
    return f"{row['value']:{style}}{interval}"


def _corpus(results: Results) -> Iterator[str]:
    figures = results.overview
    years, journals = figures.selected.years(), figures.selected.journals()
    about = counted(figures.closed, "article")
    if journals:
        about += f" from {counted(len(journals), 'journal')}"
    if years:
        about += f" published in {years[0]}" if len(years) == 1 else f" published from {years[0]} to {years[-1]}"
        if undated := sum(each.year is None for each in figures.selected.closed.values()):
            about += f" ({undated:,} with no known year)"
    authors = counted(figures.shares["authors"].whole, "author")
    yield f"We studied the disclosure statements of {about}, by {authors}, whom we told apart by identifier."
    if excluded := len(figures.selected.excluded):
        yield f"We excluded {counted(excluded, 'further article')}."
    yield "[Say how the articles were chosen.]"


def _coding(results: Results) -> Iterator[str]:
    codings = visible_codings().filter(is_consensus=False)
    times = Counter(codings.values("article_id").annotate(times=Count("id")).values_list("times", flat=True))
    people = counted(codings.filter(coder__is_model=False).values("coder_id").distinct().count(), "coder")
    kinds = Counter(Code.objects.filter(retired=False).values_list("kind", flat=True))
    yield (
        f"Ties of authors and of studies to organisations were recorded by {people}, using a codebook of "
        f"{counted(kinds[Code.Kind.RELATIONSHIP], 'relationship type')} and "
        f"{counted(kinds[Code.Kind.ORGANISATION], 'organisation type')}."
    )
    yield f"Of the articles, {times.total() - times[1]:,} had two or more codings and {times[1]:,} had one."
    if by_model := codings.filter(coder__is_model=True).count():
        yield f"A suggestion model made {counted(by_model, 'coding')}."
    if assisted := codings.filter(assisted=True, coder__is_model=False).count():
        yield f"Coders saw the model’s suggestions in {counted(assisted, 'coding')}."
    if sighted := codings.filter(blind=False).count():
        yield f"Blinding had ended for {counted(sighted, 'later coding')}."
    if imported := codings.exclude(source="").count():
        yield f"[Say whether the {counted(imported, 'imported coding')} were made blind to each other.]"
    elif times.total() > times[1]:
        yield "Until an article had all its codings, each was visible to its own coder alone."


def _agreement(results: Results) -> Iterator[str]:
    if articles := results.agreement["articles"]:
        rows = (
            row for row in results.agreement["figures"] if (row["group"], row["linking"]) == ("independent", "after")
        )
        figure = {row["measure"]: _estimate(row) for row in rows}
        yield (
            f"In {counted(articles, 'article')} with two unassisted codings, and with the coders’ spellings of one "
            f"organisation linked, pooled F1 was {figure['f1']} and Krippendorff’s alpha with the MASI distance was "
            f"{figure['alpha']}."
        )
    rows = (row for row in results.agreement["questions"] if row["group"] == "independent")
    for row in (row for row in rows if row["value"] is not None):
        later = "" if row["blind"] else ", on answers that were added after the blind coding"
        yield f"For “{row['label']}”, {row['measure']} was {_estimate(row)} (n = {row['n']:,}{later})."


def _settling(results: Results) -> Iterator[str]:
    statuses = Counter(article_statuses())
    if statuses[Status.AGREED] or statuses[Status.ADJUDICATED]:
        agreed, adjudicated = (counted(statuses[each], "article") for each in (Status.AGREED, Status.ADJUDICATED))
        yield f"The codings agreed in {agreed}, and an adjudicator settled {adjudicated}."
    if disputed := statuses[Status.DISPUTED]:
        yield f"For {counted(disputed, 'article')} still in dispute, we kept only the ties that every coder found."
    if waiting := statuses[Status.OPEN]:
        yield f"We left out {counted(waiting, 'further article')} whose coding was unfinished."
    if lacking := statuses[NO_STATEMENT]:
        yield f"We left out {counted(lacking, 'article')} for which we found no statement."


def _merging(results: Results) -> Iterator[str]:
    totals, run = results.overview.totals, results.study.grouping
    if run is None:
        yield "Names of organisations were counted as typed. [Recluster to merge their spellings.]"
        return
    yield (
        f"With COI Curator {settings.VERSION}, we grouped the {counted(totals['names'], 'organisation name')} in these "
        f"ties into {counted(totals['organisations'], 'organisation')}, by agglomerative clustering "
        f"({run.settings['linkage']} linkage) on the match probabilities of "
        f"{'a linker retrained on our decisions' if run.linker_id else 'its shipped linker'}."
    )
    if run.registry:
        links = Counter(live_clusters().values_list("link", flat=True))
        yield (
            f"Links to a registry of organisations ({run.registry}) informed the clusters and their types. "
            f"{counted(links[Cluster.Link.AUTOMATIC], 'cluster')} took a registry id automatically, and a curator "
            f"confirmed the ids of {links[Cluster.Link.CONFIRMED]:,} more."
        )
    kinds = [Kind.SAME, Kind.DIFFERENT, Kind.ACCEPT, Kind.EJECT, Kind.SPLIT, Kind.MERGE]
    if decisions := Decision.objects.standing().filter(kind__in=kinds).count():
        accepted = counted(live_clusters().filter(review=Cluster.Review.ACCEPTED).count(), "cluster")
        made = counted(decisions, "decision")
        yield f"Reviewers made {made} on which names belong together, and accepted {accepted}."
        accepts = Decision.objects.standing().filter(kind=Kind.ACCEPT).values_list("together", flat=True)
        if in_bulk := sum(len(clusters) for clusters in accepts if len(clusters) > 1):
            yield f"They accepted {in_bulk:,} in bulk on the model’s confidence, without looking at each."
    else:
        yield "Nobody reviewed the clusters."
    if totals["predicted"]:
        yield f"The types of {counted(totals['predicted'], 'organisation')} were predicted from their names."
    typings = Decision.objects.standing().filter(kind=Kind.TYPE).values_list("bulk", flat=True)
    if in_bulk := sum(len(clusters) for clusters in typings if len(clusters) > TYPES_A_PAGE):
        yield f"The predicted types of {in_bulk:,} clusters were confirmed in bulk, without looking at each."


def _quality(results: Results) -> Iterator[str]:
    rows = [row for row in results.gold if (row["part"], row["measure"]) == (ALL_GOLD, "weighted_jaccard")]
    if rows:
        sides = {"model alone": "for the model alone", "curated": "for the curated result"}
        scores = " and ".join(f"{_estimate(row)} {sides[row['clustering']]}" for row in rows)
        gold = f"{counted(rows[0]['gold_clusters'], 'gold cluster')} of {counted(rows[0]['gold_names'], 'name')}"
        yield f"Against {gold}, weighted Jaccard similarity was {scores}. [Say who built the gold clusters, and how.]"
        if results.study.grouping and results.study.grouping.settings["tuned_on"]:
            yield "[Thresholds were tuned on gold clusters: see the part “Not used in tuning” of gold_metrics.csv.]"
    for each in results.audits:
        if each.interval and each.audit.run_id == results.study.grouping_id:
            precision = _estimate({"value": each.precision, "low": each.interval[0], "high": each.interval[1]}, ".1%")
            yield f"In a random sample of {each.n:,} {each.audit.get_kind_display()}, {precision} were judged right."


def _ties(results: Results) -> Iterator[str]:
    figures = results.overview
    articles, authors, studies = (figures.shares[key] for key in ("author_tie", "authors", "study_tie"))
    yield (
        f"The result holds {counted(figures.totals['ties'], 'tie')}: {articles.part:,} of "
        f"{counted(articles.whole, 'article')} ({articles}) had an author with a tie, {studies.part:,} of "
        f"{studies.whole:,} ({studies}) declared a tie of the study, and {authors.part:,} of "
        f"{counted(authors.whole, 'author')} ({authors}) had a tie."
    )
    if figures.unknown["author_tie"] or figures.unknown["study_tie"]:
        yield (
            f"These shares leave out {counted(figures.unknown['author_tie'], 'article')} whose authors’ interests, and "
            f"{figures.unknown['study_tie']:,} whose funding, were not stated or were held elsewhere."
        )
    for definition in definitions_in_use():
        meant = statement(definition)
        yield f"We defined “{definition}” as {meant[0].lower()}{meant[1:]}"
    yield "We ranked organisations by the number of distinct articles that tie them to an author or a study."


def _influence(results: Results) -> Iterator[str]:
    if run := results.influence:
        if run.definition:
            meant = run.definition["statement"]
            yield f"The next analysis counted only “{run.definition['name']}”: {meant[0].lower()}{meant[1:]}"
        if run.roll_up:
            when = "in the article’s year of publication" if run.at_publication else "at the time of the analysis"
            yield (
                f"For the next analysis, an organisation counted as its parent {when}, as given by a curator or else "
                "by the registry, if any. [Say where ownership was looked up.]"
            )
        if run.investigators:
            yield "For the next analysis, the investigators of group authors counted as authors."
        tested = run.efficiencies.filter(engagements__gte=run.minimum).count()
        yield (
            f"For each organisation and year with at least {counted(run.minimum, 'engaged author')} ({tested:,} in "
            "all), we compared the engaged authors’ summed h-index, as a share of the highest sum possible, with "
            f"{counted(run.graphs, 'random graph')} under each of a degree-preserving and a semi-preserving null model "
            f"(seed {run.seed}). Upper-tail p-values were (b + 1)/(m + 1), with Benjamini–Hochberg adjustment. We "
            "combined them by organisation type with Fisher’s statistic, judged against its distribution in the random "
            "graphs. For the degree-preserving model we also judged it against graphs in which authors of equal degree "
            "were exchanged, and report the larger p-value. "
            "Authors without an h-index for the year were left out. [Say where the h-indices came from.]"
        )
    yield "A declared tie is not proof of a conflict of interest."
