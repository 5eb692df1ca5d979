"""The loop that trains either network, and the scores that both are trained on."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, multiprocessing, nn
from torch.nn import functional

from recipes.senses.lessons import Batch, Question
from recipes.senses.network import Network
from vsd_indexer.support.atomic import new_file
from vsd_indexer.support.reporting import log

SHARPNESS = 16
WARM_UP = 80
STEPS_BETWEEN_SAVES = 200
REPORTS = 6


def questions_of(batch: Batch) -> list[Question]:
    """In the order of the network's vectors."""
    return [question for row in batch for lesson in row for question in lesson.questions]


def vectors_of(network: Network, batch: Batch) -> Tensor:
    """At unit length."""
    return functional.normalize(network([[lesson.excerpt for lesson in row] for row in batch]))


def marks(questions: Sequence[Question]) -> tuple[Tensor, Tensor, Tensor]:
    """The rows of all the questions' meanings, and for each question which are its candidates and which are right."""
    rows = sorted({row for question in questions for row in question.candidates})
    column = {row: number for number, row in enumerate(rows)}
    is_candidate = torch.zeros(len(questions), len(rows), dtype=torch.bool)
    is_right = is_candidate.clone()
    for number, question in enumerate(questions):
        is_candidate[number, [column[row] for row in question.candidates]] = True
        is_right[number, [column[row] for row in question.right]] = True
    return torch.tensor(rows), is_candidate, is_right


def surprise(scores: Tensor, is_candidate: Tensor, is_right: Tensor) -> Tensor:
    """For each question, minus the log of the probability of all its right answers together."""
    return scores.masked_fill(~is_candidate, -1e4).logsumexp(1) - scores.masked_fill(~is_right, -1e4).logsumexp(1)


def accuracy(network: Network, meanings: Callable[[Tensor], Tensor], batches: list[Batch]) -> float:
    """In percent, by nearness alone."""
    results = []
    for batch in batches:
        rows, is_candidate, is_right = marks(questions_of(batch))
        best = (vectors_of(network, batch) @ meanings(rows).T).masked_fill(~is_candidate, -2).argmax(1, keepdim=True)
        results.append(is_right.gather(1, best))
    return 100 * torch.cat(results).float().mean().item()


def rates(network: Network, rate: float) -> list[dict]:
    """The halves of the low-rank changes that start at zero learn faster than the rest."""
    named = dict(network.named_parameters())
    ups = [named.pop(name) for name in list(named) if name.endswith(".up")]
    return [{"params": ups, "lr": rate}, {"params": list(named.values()), "lr": rate / 3}]


def train(
    model: nn.Module,
    groups: list[dict],
    batches: list[Batch],
    loss: Callable[[Batch], Tensor],
    report: Callable[[], str],
    checkpoint: Path,
) -> None:
    """A process on each core takes the next batch and changes the shared weights, without waiting for the others."""
    forking = multiprocessing.get_context("fork")
    taken = forking.Value("i", 0)
    if checkpoint.exists():
        taken.value, state = torch.load(checkpoint)
        model.load_state_dict(state)
    model.share_memory()

    def save(step: int) -> None:
        with new_file(checkpoint) as file:
            torch.save((step, model.state_dict()), file)

    def work() -> None:
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.02, fused=True)
        peaks = [group["lr"] for group in groups]
        first = taken.value
        while True:
            with taken.get_lock():
                step = taken.value
                taken.value += 1
            if step >= len(batches):
                return
            torch.manual_seed(step)
            for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                group["lr"] = peak * min((step - first + 1) / WARM_UP, 1, 1.25 * (1 - step / len(batches)))
            model.train()
            loss(batches[step]).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimizer.step()
            optimizer.zero_grad()
            model.eval()
            if step % STEPS_BETWEEN_SAVES == STEPS_BETWEEN_SAVES - 1:
                save(step)
            if step and step % (len(batches) // REPORTS + 1) == 0:
                with torch.no_grad():
                    log.info("Step %d of %d: %s", step, len(batches), report())

    workers = [forking.Process(target=work) for _ in range(os.cpu_count() or 1)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers):
        raise RuntimeError("A worker stopped. Run again to resume.")
    save(len(batches))
    with torch.no_grad():
        log.info("At the end: %s", report())
