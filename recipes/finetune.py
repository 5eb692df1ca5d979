"""Tune MiniLM so that a verb in context lies near the gloss of its sense. Needs the `finetune` extra.

    python -m recipes.finetune WORK_FOLDER

A sense's vector is a learnt function of the untuned encoder's vectors for its gloss, its synonyms and its hypernym,
plus a correction of its own. That reaches senses with no tagged instance, at a tenth of the cost of encoding every
gloss at every step. The job resumes from WORK_FOLDER, and leaves `tuned.npz` there for `recipes.tagger`.
"""

import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes import semcor
from recipes.examples import example_instances
from recipes.minilm import WIDTH, MiniLM
from recipes.options import arguments
from vsd.datasets.instance import Instance
from vsd.features.pieces import Pieces, Span
from vsd.inventories import wordnet
from vsd_indexer.resources.downloads import encoder_files
from vsd_indexer.resources.table import ENCODER
from vsd_indexer.support.atomic import new_file
from vsd_indexer.support.reporting import log, tracked
from vsd_indexer.text.cleaning import Paragraph, traced_paragraphs

EPOCHS = 4
PIECES_A_STEP = 1100
ENCODER_RATE = 1.2e-4
SENSE_RATE = 7e-4
SHARPNESS = 16
STEPS_BETWEEN_SAVES = 200


class Target(NamedTuple):
    """A verb's pieces in its sentence, the numbers of its synsets, and the place of the right one among those."""

    pieces: slice
    candidates: list[int]
    answer: int


class Sentence(NamedTuple):
    """One input for the encoder, and the verbs in it."""

    ids: list[int]
    targets: list[Target]


class Senses(nn.Module):
    """Each synset's vector, from its fixed `views` and the number of its lexicographer's file."""

    def __init__(self, views: Tensor, files: Tensor) -> None:
        super().__init__()
        self.views = views
        self.files = files
        self.mix = nn.Sequential(nn.Dropout(0.15), nn.Linear(views.shape[1], 512), nn.GELU(), nn.Linear(512, WIDTH))
        self.file = nn.Parameter(torch.zeros(int(files.max()) + 1, WIDTH))
        self.own = nn.Parameter(torch.zeros(len(views), WIDTH))

    def forward(self, numbers: Tensor) -> Tensor:
        views = self.views[numbers]
        own = self.own[numbers]
        if self.training:  # Half the time a sense must do without its correction, as an unseen sense always does.
            own = own * (torch.rand(len(numbers), 1) < 0.5)
        return functional.normalize(views[:, :WIDTH] + self.mix(views) + self.file[self.files[numbers]] + 4 * own)


def sense_views(encoder: MiniLM, pieces: Pieces, synsets: list) -> Tensor:
    """For each synset, side by side: the untuned vectors of its gloss, synonyms and hypernym, and its frames."""

    def embed(texts: list[str]) -> Tensor:
        inputs = [pieces.windows(text, [])[0].ids for text in texts]
        order = sorted(range(len(inputs)), key=lambda number: len(inputs[number]))
        vectors = torch.empty(len(inputs), WIDTH)
        for start in tracked(range(0, len(order), 64), "Encoding glosses"):
            batch = order[start : start + 64]
            for number, output in zip(batch, encoder([inputs[number] for number in batch]), strict=True):
                vectors[number] = output[: len(inputs[number])].mean(0)
        return functional.layer_norm(vectors - vectors.mean(0), (WIDTH,))

    names = ["to " + ", ".join(synset.lemma_names()).replace("_", " ") for synset in synsets]
    glosses = embed([f"{name}: {synset.definition()}" for name, synset in zip(names, synsets, strict=True)])
    number_of = {synset: number for number, synset in enumerate(synsets)}
    parents = [number_of[(synset.hypernyms() or [synset])[0]] for synset in synsets]
    frames = torch.tensor([[3.0 * (frame in synset.frame_ids()) for frame in range(1, 36)] for synset in synsets])
    return torch.cat([glosses, embed(names), glosses[parents], frames], dim=1)


def sentences_of(instances: list[Instance], pieces: Pieces, number_of: dict[str, int]) -> list[Sentence]:
    """The inputs that have an ambiguous verb. `number_of` numbers the synsets."""
    by_text = defaultdict(list)
    for instance in instances:
        if len(wordnet.senses(instance.lemma)) > 1:
            by_text[instance.text].append(instance)
    sentences = []
    for text, group in by_text.items():
        for paragraph in traced_paragraphs(text):
            inside = [instance for instance in group if instance.start in paragraph.starts]
            for window in pieces.windows(paragraph.text, [span_in(paragraph, instance) for instance in inside]):
                targets = [target_of(inside[number], place, number_of) for number, place in window.targets.items()]
                if any(targets):
                    sentences.append(Sentence(window.ids, list(filter(None, targets))))
    return sentences


def span_in(paragraph: Paragraph, instance: Instance) -> Span:
    """An instance's place in its cleaned paragraph."""
    start = paragraph.starts.index(instance.start)
    return start, start + instance.end - instance.start


def target_of(instance: Instance, pieces: slice, number_of: dict[str, int]) -> Target | None:
    """None if WordNet has none of the instance's senses."""
    senses = wordnet.senses(instance.lemma)
    right = [place for place, sense in enumerate(senses) if sense.key in instance.senses]
    return Target(pieces, [number_of[sense.synset] for sense in senses], right[0]) if right else None


def batches(sentences: list[Sentence], seed: int) -> list[list[Sentence]]:
    """One pass's batches, in random order. Sentences of like length go together, so that little is padding."""
    shuffler = random.Random(seed)
    made: list[list[Sentence]] = [[]]
    for sentence in sorted(sentences, key=lambda sentence: len(sentence.ids) + shuffler.random()):
        if (len(made[-1]) + 1) * len(sentence.ids) > PIECES_A_STEP:
            made.append([])
        made[-1].append(sentence)
    shuffler.shuffle(made)
    return made


def scores(encoder: MiniLM, senses: Senses, batch: list[Sentence]) -> tuple[Tensor, Tensor]:
    """Each target's score for each of its candidates, and the right answers."""
    targets = [target for sentence in batch for target in sentence.targets]
    candidates = nn.utils.rnn.pad_sequence([torch.tensor(target.candidates) for target in targets], True, -1)
    distinct, places = candidates.clamp(min=0).unique(return_inverse=True)
    with torch.autocast("cpu", torch.bfloat16):
        outputs = encoder([sentence.ids for sentence in batch])
        meanings = senses(distinct)
    pooling = torch.zeros(len(targets), *outputs.shape[:2])
    rows = (row for row, sentence in enumerate(batch) for _ in sentence.targets)
    for number, (row, target) in enumerate(zip(rows, targets, strict=True)):
        pooling[number, row, target.pieces] = 1
    verbs = functional.normalize(pooling.flatten(1) @ outputs.flatten(0, 1).float())
    nearness = (verbs @ meanings.float().T).gather(1, places).masked_fill(candidates < 0, -1e4)
    return SHARPNESS * nearness, torch.tensor([target.answer for target in targets])


def main(folder: Path) -> None:
    torch.manual_seed(0)
    folder.mkdir(parents=True, exist_ok=True)
    network, tokenizer = encoder_files(ENCODER)
    pieces = Pieces(tokenizer)
    encoder = MiniLM().eval()
    synsets = list(wordnet.reader().all_synsets("v"))
    number_of = {synset.name(): number for number, synset in enumerate(synsets)}
    training, held_out = semcor.split()
    sentences = sentences_of([*training, *example_instances()], pieces, number_of)
    development = batches(sentences_of(held_out, pieces, number_of), 0)
    with torch.no_grad():
        views = sense_views(encoder, pieces, synsets)
    files = sorted({synset.lexname() for synset in synsets})
    senses = Senses(views, torch.tensor([files.index(synset.lexname()) for synset in synsets]))
    both = nn.ModuleList([encoder, senses])

    steps = [batch for epoch in range(EPOCHS) for batch in batches(sentences, epoch)]
    groups = [
        {"params": encoder.bert.encoder.parameters(), "lr": ENCODER_RATE},
        {"params": senses.parameters(), "lr": SENSE_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(step / 150, 1 - step / len(steps)))
    stateful = (both, optimizer, schedule)
    checkpoint = folder / "checkpoint.pt"
    if checkpoint.exists():
        for part, state in zip(stateful, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)
    for step in tracked(range(schedule.last_epoch, len(steps)), "Tuning"):
        torch.manual_seed(step)
        both.train()
        loss = functional.cross_entropy(*scores(encoder, senses, steps[step]), reduction="sum")
        (loss / 80).backward()
        nn.utils.clip_grad_norm_(both.parameters(), 2.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        both.eval()
        if (step + 1) % STEPS_BETWEEN_SAVES == 0 or step + 1 == len(steps):
            with new_file(checkpoint) as file:
                torch.save([part.state_dict() for part in stateful], file)
        if (step + 1) % (len(steps) // (2 * EPOCHS)) == 0:
            with torch.no_grad():
                scored = [scores(encoder, senses, batch) for batch in development]
            right = torch.cat([nearness.argmax(1) == answers for nearness, answers in scored])
            log.info(
                "Step %d of %d: %.1f%% of held-out ambiguous verbs", step + 1, len(steps), 100 * right.float().mean()
            )
    with torch.no_grad():
        vectors = senses.eval()(torch.arange(len(synsets))).numpy()
    np.savez_compressed(
        folder / "tuned.npz", adapter=encoder.changes(network), synsets=list(number_of), vectors=vectors
    )


if __name__ == "__main__":
    main(**arguments(__doc__, "folder"))
