"""The loop that tunes the encoder and the vectors of the meanings together, and the scores that it lowers."""

import os
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, multiprocessing, nn

from recipes.senses.lessons import Batch
from recipes.senses.meanings import Meanings
from recipes.senses.network import DEVICE, Network
from vsd_indexer.support.atomic import new_file
from vsd_indexer.support.reporting import log

SHARPNESS = 16
# How much it counts to tell a word's meaning from those that it has in other parts of speech, and from those of the
# batch's other words, which orders the space as a whole.
OTHER_PARTS = 0.2
OTHER_WORDS = 0.15
RATE = 1.2e-3
MIXING_RATE = 8e-4
CORRECTING_RATE = 0.05
WARM_UP = 60
STEPS_BETWEEN_SAVES = 200


class Learner(nn.Module):
    """All that learns."""

    def __init__(self, network: Network, meanings: Meanings) -> None:
        super().__init__()
        self.network = network
        self.meanings = meanings

    def loss(self, batch: Batch) -> Tensor:
        """Minus the log of the probability of each question's right answers, among ever more wrong ones."""
        questions = [question for lesson in batch for question in lesson.questions]
        rows = sorted({row for question in questions for row in question.candidates + question.rivals})
        scores = SHARPNESS * self.network(batch) @ self.meanings(torch.tensor(rows)).T
        is_candidate = _marks([question.candidates for question in questions], rows)
        is_rival = _marks([question.rivals for question in questions], rows)
        asks_roleset = torch.tensor([question.is_roleset for question in questions])
        is_alike = asks_roleset[:, None] == is_candidate[asks_roleset].any(0)

        def total(is_counted: Tensor) -> Tensor:
            return scores.masked_fill(~is_counted, -1e4).logsumexp(1)

        right = total(_marks([question.right for question in questions], rows))
        surprise = total(is_candidate) - right
        surprise += OTHER_PARTS * (total(is_candidate | is_rival) - right)
        surprise += OTHER_WORDS * (total(is_candidate | is_alike) - right)
        return surprise @ torch.tensor([float(question.worth) for question in questions]) / 100

    @torch.no_grad()
    def table(self) -> Tensor:
        """The vector of every meaning."""
        return self.meanings.eval()(torch.arange(len(self.meanings.start)))

    @torch.no_grad()
    def accuracy(self, batches: list[Batch]) -> float:
        """In percent, by nearness alone."""
        table = self.table()
        results = []
        for batch in batches:
            questions = (question for lesson in batch for question in lesson.questions)
            for question, vector in zip(questions, self.network(batch), strict=True):
                best = (table[list(question.candidates)] @ vector).argmax()
                results.append(question.candidates[best] in question.right)
        return 100 * sum(results) / len(results)

    def optimizers(self) -> list[torch.optim.Optimizer]:
        """The halves of the low-rank changes that start at zero learn faster than the rest."""
        named = {name: it for name, it in self.network.named_parameters() if it.requires_grad and it.numel()}
        ups = [named.pop(name) for name in list(named) if name.endswith(".up")]
        groups = [
            {"params": ups, "lr": RATE},
            {"params": list(named.values()), "lr": RATE / 3},
            {"params": [*self.meanings.mix.parameters(), self.meanings.straight.weight], "lr": MIXING_RATE},
        ]
        sparse = torch.optim.Adagrad(
            self.meanings.corrections.parameters(), CORRECTING_RATE, initial_accumulator_value=2e-7
        )
        return [torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.02, fused=True), sparse]


def _marks(chosen: Sequence[Sequence[int]], rows: list[int]) -> Tensor:
    """For each list, which of the rows it has."""
    column = {row: number for number, row in enumerate(rows)}
    marks = torch.zeros(len(chosen), len(rows), dtype=torch.bool)
    marks[
        [number for number, own in enumerate(chosen) for _ in own], [column[row] for own in chosen for row in own]
    ] = True
    return marks


def train(learner: Learner, batches: list[Batch], checkpoint: Path) -> None:
    """A process on each core takes the next batch and changes the shared weights, without waiting for the others.

    With a GPU there is only this process.
    """
    forking = multiprocessing.get_context("fork")
    taken = forking.Value("i", 0)
    dense, sparse = learner.optimizers()
    groups = dense.param_groups + sparse.param_groups
    peaks = [group["lr"] for group in groups]
    (squares,) = (state["sum"] for state in sparse.state.values())
    if checkpoint.exists():
        taken.value, state, saved_squares = torch.load(checkpoint)
        learner.load_state_dict(state)
        squares.copy_(saved_squares)
    learner.train().share_memory()
    sparse.share_memory()

    def save(step: int) -> None:
        with new_file(checkpoint) as file:
            torch.save((step, learner.state_dict(), squares), file)

    def work() -> None:
        first = taken.value
        losses = []
        while True:
            with taken.get_lock():
                step = taken.value
                taken.value += 1
            if step >= len(batches):
                return
            torch.manual_seed(step)
            for group, peak in zip(groups, peaks, strict=True):
                group["lr"] = peak * min((step - first + 1) / WARM_UP, 1, 1.25 * (1 - step / len(batches)))
            loss = learner.loss(batches[step])
            loss.backward()
            losses.append(loss.item())
            nn.utils.clip_grad_norm_([it for group in dense.param_groups for it in group["params"]], 2.0)
            dense.step()
            sparse.step()
            learner.zero_grad()
            if step % STEPS_BETWEEN_SAVES == STEPS_BETWEEN_SAVES - 1:
                log.info("Step %d of %d: loss %.3f", step, len(batches), sum(losses[-100:]) / len(losses[-100:]))
                save(step)

    helpers = [forking.Process(target=work) for _ in range(1, os.cpu_count() or 1) if DEVICE == "cpu"]
    for helper in helpers:
        helper.start()
    work()
    for helper in helpers:
        helper.join()
    save(len(batches))
