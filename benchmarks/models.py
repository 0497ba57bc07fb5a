"""Time a retrain, a comparison on 6,500 pairs and an audit: python -m benchmarks.models DATA_FOLDER

The corpus has no review decisions, so they are simulated from the model's own groups. They are fit for timing only.
"""

import random
import time

from benchmarks.harness import Timings, Visitor, load_corpus, scratch_study, timed_command

ANSWERS = 6500
SAME = 2000


def simulate_answers() -> None:
    """Stored directly and without regrouping, since only the jobs that read them are timed."""
    from curation.models import Decision, Placement, Study, User

    rng, user = random.Random(0), User.objects.get(imported=False)
    placed = list(Placement.objects.filter(run=Study.get().grouping).values_list("name_id", "group", "neighbours"))
    group = {name: leader for name, leader, _ in placed}
    alike = sorted({(min(a, b), max(a, b)) for a, _, neighbours in placed for b, _ in neighbours})
    same = rng.sample([(a, b) for a, b in alike if group[a] == group[b]], SAME)
    different = rng.sample([(a, b) for a, b in alike if group[a] != group[b]], ANSWERS - SAME)
    Decision.objects.bulk_create(
        [Decision(user=user, key=f"{a}={b}", kind="same", together=[[a, b]]) for a, b in same]
        + [Decision(user=user, key=f"{a}/{b}", kind="different", apart=[[a], [b]]) for a, b in different]
    )


def time_audits(visitor: Visitor, timings: Timings) -> None:
    from curation.models import Audit, Study

    for kind in Audit.Kind.values:
        with timings.of(f"draw 150 {kind}"):
            visitor.client.post("/audits/draw/", {"run": Study.get().grouping_id, "kind": kind, "size": 150, "seed": 1})
        audit = Audit.objects.get(kind=kind)
        for item in audit.items.order_by("id")[:30]:
            with timings.of(f"audit queue, {kind}"):
                visitor.get(f"/audits/{audit.pk}/queue/")
            with timings.of("audit answer"):
                visitor.decide("audit", audit_id=audit.pk, a=item.name_a_id, b=item.name_b_id, answer="same")
            with timings.of("audit result"):
                visitor.get(audit.get_absolute_url())


def time_comparison(visitor: Visitor, timings: Timings) -> None:
    from curation.jobs import run_now
    from curation.jobs.catalogue import FUNCTIONS

    start, processor = time.perf_counter(), time.process_time()
    job = run_now("compare", FUNCTIONS["compare"], None)
    print(f"{'comparison':<44} {time.perf_counter() - start:7.1f} s, {time.process_time() - processor:.1f} s of CPU")
    print(job.outcome)
    for _ in range(5):
        with timings.of("models page"):
            visitor.get("/models/")
        with timings.of("comparison page"):
            visitor.get(f"/models/comparisons/{job.pk}/")


def main() -> None:
    with scratch_study(__doc__) as (data, _):
        load_corpus(data)
        timed_command("load gold", "load", data / "names/disclosure_gold.csv")
        visitor, timings = Visitor(), Timings()
        time_audits(visitor, timings)
        simulate_answers()
        timed_command("retrain", "retrain")
        time_comparison(visitor, timings)
        timings.report()


if __name__ == "__main__":
    main()
