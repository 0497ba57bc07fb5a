from itertools import compress

from linking.names.pool import Pool

KNOWN = [f"{brand}{end}" for brand in ["Zorvex", "Quillon", "Tolliver"] for end in ["", " Inc", " Japan", " Peru"]]


def test_joint_names():
    joint = ["Zorvex/Quillon", "Tolliver and Zorvex", "Quillon-Tolliver Partnership", "Zorvex + Pelturis"]
    pool = Pool([*KNOWN, *joint, "Zorvex A/S", "Zorvex Research and Development", "Sleep/Wake Centre", "n/a", ""])
    assert list(compress(pool.names, pool.likely_joint)) == joint


def test_ambiguous_names():
    ambiguous = ["NSC", "Ministry of Sleep"]
    others = ["Northern Sleep Council (NSC)", "Nautical Safety Club (NSC)", "Dream Trust of Harwick (DTH)", "DTH"]
    pool = Pool([*KNOWN, *ambiguous, *others, "Kenyan Ministry of Sleep", "Ministry of Sleep, Peru"])
    assert list(compress(pool.names, pool.likely_ambiguous)) == ambiguous


def test_an_empty_pool():
    assert len(Pool([]).likely_joint) == len(Pool([]).likely_ambiguous) == 0
