"""Rebuild the shipped word statistics and models: python -m scripts.train_linker DATA_FOLDER

DATA_FOLDER holds names/ (the disclosure and sponsor pools with their gold files) and registry/ (the dump and funders).
"""

import json
import random
import warnings
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from linking.names import thesis
from linking.names.bags import Values
from linking.names.linker import COLUMNS, MODEL_FILE, NETWORK_SCALE, Linker
from linking.names.network import Network, on_grain
from linking.names.normalise import tidy
from linking.names.pool import Pool
from linking.names.training import fit
from linking.names.words import STATISTICS_FILE
from scripts.data_files import data_folder, read_ror_records, read_rows
from scripts.linker_examples import Examples, gather_all
from scripts.linker_words import count_words

NETWORKS, UNITS, EPOCHS, PENALTY = 3, 32, 10, 0.7
# Added to the log odds: the networks are too timid about organisations that they have not seen.
CALIBRATION = 0.25
THESIS_PAIRS = 1000
# What a slot's leftover pairs are assumed to be. The rest are unrelated names.
SLOT_SHARES = {"slip": 0.3, "variant": 0.2, "look-alike": 0.02, "random": 0.48}
SLOT_EXAMPLES = 10_000
SLOT_PRECISION = 5


def fit_network(features: Values, source: np.ndarray, same: np.ndarray, importance: Values) -> tuple[Network, float]:
    """The average of a few small networks, as one, and its intercept.

    Each source has its own idea of an organisation. In training the network is told the source, so that it need not
    average them; in use every pair is taken to be from the first.
    """
    inputs = np.column_stack([features, source[:, None] == np.unique(source)[1:]]).astype(np.float32)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.15
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Stopping early is meant.
        models = [
            MLPClassifier(
                (UNITS,), alpha=PENALTY, batch_size=256, learning_rate_init=0.002, max_iter=EPOCHS, random_state=seed
            ).fit((inputs - mean) / spread, same, sample_weight=importance)
            for seed in range(NETWORKS)
        ]
    hidden = np.hstack([model.coefs_[0] for model in models]) / spread[:, None]
    biases = np.concatenate([model.intercepts_[0] for model in models]) - mean @ hidden
    outputs = np.concatenate([model.coefs_[1][:, 0] for model in models]) / NETWORKS
    alive = np.abs(outputs) * np.abs(hidden).sum(axis=0) > 1e-3
    network = Network(*map(on_grain, (hidden[: features.shape[1], alive], biases[alive], outputs[alive])))
    return network, float(np.mean([model.intercepts_[1][0] for model in models]))


def train(sources: Sequence[Examples], held_out: Collection[str] = ()) -> Linker:
    """Fit the linker, leaving out every organisation, of any source, that has a core name among `held_out`."""
    kept = [examples.without(held_out) for examples in sources]
    features, same, kind, importance, usage = (
        np.concatenate([getattr(examples, field)[rows] for examples, rows in zip(sources, kept, strict=True)])
        for field in ("features", "same", "kind", "importance", "usage")
    )
    source = np.repeat(range(len(sources)), [rows.sum() for rows in kept])
    network, intercept = fit_network(features, source, same, importance)
    weights = np.zeros(len(COLUMNS))
    weights[:2] = round(intercept + CALIBRATION, 4), NETWORK_SCALE
    linker = Linker(network, weights, np.zeros(len(COLUMNS)))

    in_slot = importance * usage
    for name, share in SLOT_SHARES.items():
        in_slot[kind == name] *= SLOT_EXAMPLES * share / in_slot[kind == name].sum()
    rows = np.isin(kind, list(SLOT_SHARES)) & (in_slot > 0)
    design = linker.design(features[rows])
    slot_weights = fit(design, same[rows], prior=weights, precision=SLOT_PRECISION, importance=in_slot[rows])
    return Linker(network, weights, (slot_weights - weights).round(4))


def train_without(sources: Sequence[Examples], entities: Collection[str]) -> Linker:
    """A linker that has seen none of these gold organisations. `sources` come from `gather_all`, once."""
    known = [pair for examples in sources for pair in zip(examples.entities, examples.cores, strict=True)]
    return train(sources, {core for entity, cores in known if entity in entities for core in cores})


def train_thesis(folder: Path) -> dict[str, float]:
    """As its section 4.1: 1,000 pairs of one organisation's names, balanced by 1,000 pairs drawn at random."""
    rng = random.Random(0)
    pool = Pool(sorted({tidy(row["name"]) for row in read_rows(folder / "disclosure_names.csv")}))
    index = {name: position for position, name in enumerate(pool.names)}
    gold = read_rows(folder / "disclosure_gold.csv")
    owner = {index[tidy(row["name"])]: row["entity"] for row in gold if row["role"] == "member"}
    members = defaultdict(list)
    for name, entity in owner.items():
        members[entity].append(name)
    several = [names for names in members.values() if len(names) > 1]
    same = [rng.sample(names, 2) for names in rng.choices(several, list(map(len, several)), k=THESIS_PAIRS)]
    drawn = zip(
        rng.choices(list(owner), k=2 * THESIS_PAIRS), rng.sample(range(len(pool)), 2 * THESIS_PAIRS), strict=True
    )
    different = [[a, b] for a, b in drawn if owner[a] != owner.get(b)][:THESIS_PAIRS]
    features = thesis.feature_matrix(pool, *np.array(same + different).T)
    model = LogisticRegression(max_iter=1000).fit(features, [1] * len(same) + [0] * len(different))
    weights = np.r_[model.intercept_, model.coef_[0]].round(4).tolist()
    return dict(zip(("intercept", *thesis.FEATURES), weights, strict=True))


def write_json(path: Path, data: object) -> None:
    path.write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    print(f"Wrote {path}")


def main() -> None:
    folder = data_folder(__doc__)
    write_json(STATISTICS_FILE, count_words(read_ror_records(folder / "registry" / "ror-data.zip")))
    write_json(thesis.MODEL_FILE, train_thesis(folder / "names"))
    write_json(MODEL_FILE, train(gather_all(folder)).to_data())


if __name__ == "__main__":
    main()
