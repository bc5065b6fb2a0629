"""Trains a next-word model twice, with the sampled softmax and with plain cross-entropy.

    python next_word.py TEXT [STEPS]

It prints each one's time, and its loss over all classes on the last twentieth of the text.
"""

import re
import sys
import time
from collections import Counter
from pathlib import Path

import torch
from torch import Tensor, nn

from opwright.torch import SampledSoftmaxLoss

CONTEXT, DIM, BATCH, SAMPLED = 3, 64, 512, 512


def windows(path: Path) -> tuple[Tensor, int]:
    """Each word's id after those of its context, and the number of ids."""
    words = re.findall(r"\w+", path.read_text("utf-8", "replace").lower())
    # The default sampler expects the most frequent class first.
    ids = {word: rank for rank, (word, _) in enumerate(Counter(words).most_common())}
    return torch.tensor([ids[word] for word in words]).unfold(0, CONTEXT + 1, 1), len(ids)


def train(rows: Tensor, held_out: Tensor, classes: int, steps: int, sampled: bool) -> None:
    torch.manual_seed(1)
    embedding = nn.Embedding(classes, DIM, sparse=True)
    nn.init.normal_(embedding.weight, std=0.1)
    body = nn.Sequential(embedding, nn.Flatten(), nn.Linear(CONTEXT * DIM, DIM), nn.Tanh())
    head = SampledSoftmaxLoss(DIM, classes, min(SAMPLED, classes // 2), sparse=True)
    optimizer = torch.optim.Adagrad([*body.parameters(), *head.parameters()], lr=0.1)

    def full_loss(batch: Tensor) -> Tensor:
        logits = head.logits(body(batch[:, :-1]))
        return nn.functional.cross_entropy(logits, batch[:, -1], reduction="none")

    start = time.perf_counter()
    for _ in range(steps):
        batch = rows[torch.randint(len(rows), (BATCH,))]
        loss = head(body(batch[:, :-1]), batch[:, -1]) if sampled else full_loss(batch)
        optimizer.zero_grad()
        loss.mean().backward()
        optimizer.step()
    seconds = time.perf_counter() - start
    with torch.no_grad():
        validation = torch.cat([full_loss(batch) for batch in held_out.split(BATCH)]).mean()
    name = "sampled softmax" if sampled else "cross-entropy"
    print(f"{name}: validation loss {validation:.3f}, {seconds:.1f} s")


def main(path: str, steps: str = "1500") -> None:
    rows, classes = windows(Path(path))
    split = len(rows) * 19 // 20
    print(f"{len(rows):,} examples, {classes:,} classes")
    with torch.sparse.check_sparse_tensor_invariants(False):
        for sampled in (True, False):
            train(rows[:split], rows[split:], classes, int(steps), sampled)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        raise SystemExit(__doc__)
    main(*sys.argv[1:])
