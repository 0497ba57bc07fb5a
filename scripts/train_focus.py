"""Learn the shipped focus rules: python -m scripts.train_focus DATA"""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

from linking.text.focus.items import describe
from linking.text.focus.rules import DATA
from linking.text.focus.training import Case, learn, save_cases
from scripts.focus_data import given_mentions, records


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds focus/")
    data = parser.parse_args().data
    cases: Counter[Case] = Counter()
    for name in ("pathogens_mesh", "drugs_mesh"):
        for record in records(data, f"focus/{name}", "train"):
            truth = {entity["id"]: bool(entity["focus"]) for entity in record["entities"]}
            found = describe(record["title"], record["abstract"], given_mentions(record))
            cases.update((each.items, truth[each.id]) for each in found)
    save_cases(cases, DATA / "cases.txt")
    (DATA / "rules.json").write_text(learn(cases).to_json() + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
