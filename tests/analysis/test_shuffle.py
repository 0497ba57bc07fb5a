import os
import subprocess
import sys
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from analysis.stats import shuffle
from analysis.stats.shuffle import Shuffler


def shuffler(lists):
    return Shuffler(np.array([len(each) for each in lists]), np.concatenate(lists))


def split(authors, lists):
    return tuple(tuple(sorted(part.tolist())) for part in np.split(authors, np.cumsum([len(e) for e in lists])[:-1]))


@pytest.mark.parametrize("cells", [1, 32], ids=["searched", "exact tables"])
def test_a_tiny_graph_matches_full_enumeration(monkeypatch, cells):
    monkeypatch.setattr(shuffle, "CELLS_PER_EDGE", cells)
    lists = [[0, 1, 2], [0, 1], [0, 3], [4]]
    degrees = Counter(np.concatenate(lists).tolist())
    choices = product(*(combinations(range(5), len(each)) for each in lists))
    possible = {graph for graph in choices if Counter(sum(graph, ())) == degrees}
    walk = shuffler(lists)
    seeds = np.random.SeedSequence(1).generate_state(6000, np.uint64).tolist()
    seen = Counter(split(walk.shuffled(111, seed), lists) for seed in seeds)
    assert set(seen) == possible and len(possible) > 40
    assert stats.chisquare(list(seen.values())).pvalue > 0.01


@pytest.mark.parametrize("seed", range(6))
def test_degrees_are_kept_and_no_edge_is_doubled(monkeypatch, seed):
    random = np.random.default_rng(seed)
    pool = [5, 60, 3000][seed % 3]
    lists = [random.choice(pool, min(pool, size), replace=False) for size in random.zipf(1.6, 80)]
    before, after = np.concatenate(lists), shuffler(lists).shuffled(20_000, seed)
    assert sorted(before) == sorted(after) and (before != after).any()
    assert all(len(set(part)) == len(part) for part in split(after, lists))
    # The tables only save time: with exact ones, the same swaps are refused.
    monkeypatch.setattr(shuffle, "CELLS_PER_EDGE", pool)
    assert (shuffler(lists).shuffled(20_000, seed) == after).all()


@pytest.mark.parametrize("lists", [[[0]], [[0, 1, 2]], [[0], [0]], [[0, 1], [0, 1]], [[0, 1, 2], [0, 1], [0]]])
def test_a_graph_that_allows_no_swap_finishes(lists):
    assert split(shuffler(lists).shuffled(10_000, 1), lists) == tuple(map(tuple, lists))


@pytest.mark.parametrize("cache_is_writable", [True, False])
def test_it_compiles_in_a_read_only_install(tmp_path, cache_is_writable):
    (tmp_path / "shuffle.py").write_bytes(shuffle.__loader__.get_data(shuffle.__file__))
    # A file in the folder's place stops root too, as permissions would not.
    (tmp_path / "__pycache__").touch()
    home = tmp_path / "home"
    home.mkdir() if cache_is_writable else home.touch()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
    environment |= {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}
    script = "import numpy as n, shuffle; print(shuffle.Shuffler(n.array([1]), n.array([7])).shuffled(5, 1))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment) == b"[7]\n"
    assert any(tmp_path.rglob("*.nbc")) == cache_is_writable
