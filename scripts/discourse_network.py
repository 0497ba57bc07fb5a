"""Train the discourse network. PyTorch is needed here alone; linking/text/discourse/network.py runs the result."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from torch import nn
from torch.nn.functional import cross_entropy, pad
from torch.nn.utils.rnn import pack_sequence, unpack_sequence
from tqdm import trange

from linking.text.discourse.features import ENDINGS, MEASURES, Encoded
from linking.text.discourse.network import REACHES

WORDS, WIDTH, HIDDEN, MEMORY = 14_000, 96, 128, 64
DROPOUT, WORD_DROPOUT, EPOCHS, BATCH = 0.3, 0.1, 6, 12


class Lesson(NamedTuple):
    text: Encoded
    # Four states for each label: inside a run of it, first, last, or alone.
    states: NDArray[np.intp]


def word_vectors(texts: Sequence[Sequence[str]]) -> tuple[list[str], NDArray]:
    """The commonest words, and starting vectors from the company that they keep. Row 0 is for all other words."""
    words = [word for word, _ in Counter(word for text in texts for word in text).most_common(WORDS)]
    rows = {word: row for row, word in enumerate(words, 1)}
    stream = np.array([rows.get(word, 0) for text in texts for word in text])

    def association(*offsets: int) -> sparse.csr_matrix:
        beside = np.concatenate([np.roll(stream, offset) for offset in offsets])
        counts = sparse.csr_matrix((np.ones(len(beside)), (np.tile(stream, len(offsets)), beside))).tocoo()
        own, other = np.ravel(counts.sum(axis=1)), np.ravel(counts.sum(axis=0)) ** 0.75
        counts.data = np.log(counts.data * other.sum() / own[counts.row] / other[counts.col]).clip(0)
        return counts.tocsr()[:, :3000]

    contexts = normalize(sparse.hstack([association(1), association(-1), 0.6 * association(2, -2, 3, -3, 4, -4)]))
    left, values, _ = randomized_svd(contexts.astype(np.float32), WIDTH, n_iter=3, random_state=0)
    vectors = normalize(left * values**0.5)
    vectors -= vectors[:5000].mean(axis=0)
    return words, vectors / vectors[:5000].std()


def _dropped(values: torch.Tensor, share: float) -> torch.Tensor:
    return values * ((torch.rand(values.shape) > share) / (1 - share))


class _Network(nn.Module):
    def __init__(self, vectors: NDArray, states: Mapping[str, int]) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(torch.tensor(vectors).float(), freeze=False, sparse=True)
        self.endings = nn.Embedding.from_pretrained(torch.zeros(ENDINGS, WIDTH), freeze=False, sparse=True)
        self.window = nn.ModuleList(nn.Linear(3 * (HIDDEN if at else WIDTH), HIDDEN) for at in range(len(REACHES)))
        self.attention = nn.Linear(HIDDEN, HIDDEN)
        self.segment = nn.Linear(2 * HIDDEN + MEASURES, HIDDEN)
        self.memory = nn.ModuleDict({task: nn.LSTM(HIDDEN, MEMORY, bidirectional=True) for task in states})
        self.output = nn.ModuleDict({task: nn.Linear(2 * MEMORY + HIDDEN, count) for task, count in states.items()})

    def forward(self, texts: Sequence[Encoded], task: str) -> torch.Tensor:
        words, endings, lengths, measures = (torch.tensor(np.concatenate(part)) for part in zip(*texts, strict=True))
        seen = _dropped(self.words(words * (torch.rand(len(words)) > WORD_DROPOUT)) + self.endings(endings), DROPOUT)
        for at, reach in enumerate(REACHES):
            padded = pad(seen, (0, 0, reach, reach))
            window = self.window[at](torch.cat([padded[: -2 * reach], seen, padded[2 * reach :]], 1)).relu()
            seen = seen + window if at else window
        owner, attention = torch.repeat_interleave(lengths), self.attention(seen).clamp(max=20).exp()
        zeros = torch.zeros(len(lengths), HIDDEN)
        pooled = zeros.index_add(0, owner, attention * seen) / (zeros.index_add(0, owner, attention) + 1e-6)
        summary = _dropped(torch.cat([pooled, seen[lengths.cumsum(0) - lengths + (lengths > 1)]], 1), DROPOUT)
        segments = _dropped(self.segment(torch.cat([summary, measures], 1)).relu(), DROPOUT / 2)
        packed = pack_sequence(segments.split([len(text.lengths) for text in texts]), enforce_sorted=False)
        context = torch.cat(unpack_sequence(self.memory[task](packed)[0]))
        return self.output[task](torch.cat([_dropped(context, DROPOUT), segments], 1))


def fit_network(
    lessons: Mapping[str, Sequence[Lesson]], repeats: Mapping[str, int], vectors: NDArray
) -> dict[str, NDArray]:
    """One reader of segments for all tasks, and a memory and an output for each."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    states = {task: 4 * (max(int(each.states.max()) for each in own) // 4 + 1) for task, own in lessons.items()}
    network = _Network(vectors, states)
    words, endings, *dense = network.parameters()
    optimisers = {
        torch.optim.AdamW(dense, weight_decay=0.05, fused=True): 2e-3,
        torch.optim.SparseAdam([words, endings]): 4e-3,
    }
    for epoch in trange(EPOCHS, unit=" epochs"):
        batches = [
            (task, [own[at] for at in part])
            for task, own in lessons.items()
            for _ in range(repeats[task])
            for part in np.array_split(random.permutation(len(own)), len(own) // BATCH)
        ]
        for step, at in enumerate(random.permutation(len(batches))):
            (task, batch), done = batches[at], (epoch + step / len(batches)) / EPOCHS
            scores = network([each.text for each in batch], task)
            truth = torch.tensor(np.concatenate([each.states for each in batch]))
            by_label = scores.unflatten(1, (-1, 4)).logsumexp(2)
            (cross_entropy(scores, truth, label_smoothing=0.03) + cross_entropy(by_label, truth // 4)).backward()
            for optimiser, rate in optimisers.items():
                optimiser.param_groups[0]["lr"] = rate * min(20 * done + 0.01, 1 - done)
                optimiser.step()
                optimiser.zero_grad()
    return {name: value.numpy() for name, value in network.state_dict().items()}
