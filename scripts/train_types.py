"""Rebuild the shipped model of organisation types, and report its cross-validated accuracy.

python -m scripts.train_types DATA_FOLDER
"""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from linking.names.normalise import preprocess, tidy
from linking.names.type_model import MODEL_FILE, TypeModel, cue_matrix, cues, is_fundraising_arm
from linking.names.types import likeliest_type
from scripts.data_files import data_folder, read_ror_records, read_rows, read_uses

FOLDS = 5
# One gold organisation against one registry record that has funded research, and one that has not.
GOLD_WEIGHT, FUNDER_WEIGHT, OTHER_WEIGHT = 8.0, 1.0, 0.3
REGISTRY_TYPES = {
    "education": "academic",
    "company": "corporation",
    "healthcare": "hospital",
    "government": "government",
}
# The registry has one type for all non-profit bodies, so their names divide them, by the codebook's definitions.
NON_PROFITS = {
    "foundation": r"foundation|\btrust|\bfund\b|fond|stift|stichting|charit|endowment",
    "partnership": r"\b(group|network|consortium|collaborat\w+|partnership|alliance|study|trials?|initiative)\b",
    "professional_association": r"(colleg|academ|societ|socied|asso?cia|gesellschaft|federa)",
}

Example = tuple[str, str, float]


@dataclass
class Organisation:
    type: str = ""
    uses: dict[str, int] = field(default_factory=dict)


def registry_type(types: set[str], name: str) -> str:
    """The codebook's type for a record, or nothing where the registry leaves it open."""
    words, found = preprocess(name), cues(name)
    if "profession college" in found and re.search(r"college of \w+(ons|ists|ians|ers)\b", words):
        return "professional_association"
    if known := [REGISTRY_TYPES[each] for each in sorted(types) if each in REGISTRY_TYPES]:
        return known[0]
    if "facility" in types:
        return ""
    # A country's or a region's research fund is a public body, whatever its legal form.
    if found & {"head is public", "national science: foundation", "national science: fund", "public science: fund"}:
        return "government"
    kind = next((kind for kind, pattern in NON_PROFITS.items() if re.search(pattern, words)), "")
    # A society for a disease is its patients' charity, while a society for a discipline is its practitioners'.
    if kind in ("", "professional_association") and "disease" in found:
        return "foundation"
    return kind or "other"


def registry_examples(path: Path) -> list[Example]:
    examples = []
    for record in read_ror_records(path):
        types = set(record["types"])
        shown = next(name["value"] for name in record["names"] if "ror_display" in name["types"])
        if (kind := registry_type(types, shown)) and not is_fundraising_arm(preprocess(shown).split()):
            names = sorted({name["value"] for name in record["names"] if preprocess(name["value"]).isascii()})
            weight = FUNDER_WEIGHT if "funder" in types else OTHER_WEIGHT
            examples += [(name, kind, weight / len(names) ** 0.5) for name in names]
    return examples


def gold_organisations(folder: Path) -> list[Organisation]:
    uses = read_uses(folder / "disclosure_names.csv")
    organisations: dict[str, Organisation] = defaultdict(Organisation)
    for row in read_rows(folder / "disclosure_gold.csv"):
        if row["role"] == "member":
            organisations[row["entity"]].type = row["type"]
            organisations[row["entity"]].uses[row["name"]] = uses[tidy(row["name"])]
    return [organisations[entity] for entity in sorted(organisations)]


def train(registry: Sequence[Example], gold: Sequence[Organisation]) -> TypeModel:
    examples = list(registry)
    for each in gold:
        total = sum(count**0.5 for count in each.uses.values())
        examples += [(name, each.type, GOLD_WEIGHT * count**0.5 / total) for name, count in each.uses.items()]
    names, types, weights = zip(*examples, strict=True)
    # A cue must recur in the registry, so that the model holds no list of the gold's organisations.
    counts = Counter(cue for name, _, _ in registry for cue in cues(name))
    columns = {cue: column for column, cue in enumerate(sorted(cue for cue, count in counts.items() if count >= 4))}
    model = LogisticRegression(C=1, fit_intercept=False, max_iter=200, tol=1e-4)
    model.fit(cue_matrix(names, columns), types, sample_weight=weights)
    learned = zip(columns, model.coef_.T.round(2) + 0.0, strict=True)
    return TypeModel(model.classes_.tolist(), {cue: row.tolist() for cue, row in learned if np.ptp(row) >= 0.5})


def cross_validate(registry: Sequence[Example], gold: Sequence[Organisation]) -> list[tuple[Organisation, str, float]]:
    shuffled, outcomes = random.Random(0).sample(list(gold), len(gold)), []
    for fold in range(FOLDS):
        model = train(registry, [each for index, each in enumerate(shuffled) if index % FOLDS != fold])
        for each in shuffled[fold::FOLDS]:
            outcomes.append(
                (each, *likeliest_type(zip(model.predict(list(each.uses)), each.uses.values(), strict=True)))
            )
    return outcomes


def main() -> None:
    folder = data_folder(__doc__)
    registry, gold = registry_examples(folder / "registry" / "ror-data.zip"), gold_organisations(folder / "names")
    outcomes = cross_validate(registry, gold)
    right = np.mean([each.type == predicted for each, predicted, _ in outcomes])
    industry = np.mean(
        [(each.type == "corporation") == (predicted == "corporation") for each, predicted, _ in outcomes]
    )
    print(f"Accuracy {right:.3f}; industry or not {industry:.3f} (n = {len(outcomes)} organisations, left out)")
    for kind in sorted({each.type for each in gold}):
        answers = Counter(predicted for each, predicted, _ in outcomes if each.type == kind)
        print(f"  {kind}: {dict(answers.most_common())}")
    MODEL_FILE.write_text(json.dumps(asdict(train(registry, gold)), separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
