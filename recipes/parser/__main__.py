"""Rebuild `builtin:en`. Run it again with the same folder to go on from where it stopped.

    python -m recipes.parser DATA_FOLDER WORK_FOLDER

DATA_FOLDER has `text/*.jsonl.xz` and `treebanks/en_ewt-ud-train.conllu.gz`. The teacher parses samples of them into
WORK_FOLDER, the student learns from all but the first shard, and its records on that one are scored against the
teacher's. It needs the `finetune` extra, and a C++ compiler unless there is a GPU.
"""

from pathlib import Path

import torch
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from benchmarks.extraction import f1, records
from recipes.options import arguments
from recipes.parser.epochs import trained
from recipes.parser.examples import Examples
from recipes.parser.export import export
from recipes.parser.shards import shard_texts, web_text
from recipes.parser.silver import Silver
from recipes.parser.teacher import teach
from vsd_indexer.languages.lemmas import english_lemma
from vsd_indexer.parsing import Parse
from vsd_indexer.parsing.builtin.network import FOLDER
from vsd_indexer.parsing.builtin.parser import BuiltinParser
from vsd_indexer.support.reporting import log
from vsd_indexer.support.workers import local_pool, worker_count

SHARDS = 78
PASSES = 8
# Web text is scarce, so each pass reads it this often.
WEB_COPIES = 3


def taught(data: Path, folder: Path) -> tuple[Path, list[Path]]:
    """The files of the teacher's parses: that of the web text, and the shards'. Those that are missing are made."""
    web = folder / "web.spacy"
    shards = [folder / f"{number:03}.spacy" for number in range(SHARDS)]
    if not all(path.exists() for path in (web, *shards)):
        folder.mkdir(parents=True, exist_ok=True)
        texts = dict(zip(shards, shard_texts(data / "text", SHARDS), strict=True))
        texts[web] = web_text(data / "treebanks" / "en_ewt-ud-train.conllu.gz")
        with local_pool(1 if torch.cuda.is_available() else worker_count(0)) as pool:
            jobs = ((path, pool.submit(teach, text, path)) for path, text in texts.items() if not path.exists())
            for path, job in pool.in_order(jobs):
                job.result()
                log.info("Parsed %s", path.name)
    return web, shards


def agreement(held_out: Path, parser: BuiltinParser) -> float:
    """The F1 of a parser's records against the teacher's."""
    taught = [Parse.from_doc(doc) for doc in DocBin().from_disk(held_out).get_docs(Vocab())]
    for parse in taught:  # The teacher ran without its lemmatiser.
        parse.lemmas[:] = map(english_lemma, parse.words, parse.tags)
    return f1(records(taught), records(parser.tokens([parse.text for parse in taught]).parses()))


def main(data: Path, work: Path) -> None:
    web, (held_out, *shards) = taught(data, work / "parses")
    examples = Examples(Silver.read([*[web] * WEB_COPIES, *shards]))
    export(trained(examples, PASSES, work / "student.pt"), examples, FOLDER)
    log.info("F1 against the teacher's records: %.1f", agreement(held_out, BuiltinParser()))


if __name__ == "__main__":
    main(**arguments(__doc__, "data", "work"))
