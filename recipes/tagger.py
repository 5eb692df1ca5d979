"""Rebuild the built-in model, WordNet's links and the typical objects, after `recipes.senses` has filled WORK_FOLDER.

python -m recipes.tagger DATA_FOLDER WORK_FOLDER
"""

from collections import Counter
from pathlib import Path

import numpy as np

from recipes.inventories import write_table
from recipes.options import arguments
from recipes.senses import fitting, links, objects, sources
from recipes.senses.steps import kept, result_of
from vsd.datasets import Instance
from vsd.features.contexts import mark_of
from vsd.features.encoder import TunedNetwork
from vsd.features.weights import in_8_bits
from vsd.inventories import NAMED, PARTS_OF_SPEECH, PROPBANK
from vsd.taggers import modelfile
from vsd.taggers.glosses import GlossScorer
from vsd.taggers.models import BUILTIN, FILE, Model
from vsd.taggers.scorer import Contents
from vsd_indexer.parsing import DEFAULT_PARSER, describe_parser
from vsd_indexer.resources.downloads import base_files
from vsd_indexer.resources.table import SMALL_BASE

# The sources in which a sense is about as common as in running text.
NATURAL = ("SemCor", "SemCor's verbs", "news verbs", "news words")
# A meaning's numbers go in about four bits each, which moves a cosine by less than 0.005.
LARGEST_IN_MEANING = 11


def counts_of(by_source: dict[str, list[Instance]]) -> dict[str, int]:
    """Each sense's count in tagged text."""
    counts = Counter(instance.senses[0] for name in NATURAL for instance in by_source[name])
    counts.update({it.key: it.count for verb in PROPBANK.lemmas("verb") for it in PROPBANK.senses(verb) if it.count})
    counts.update(sources.ROLESET_OF[key] for key in list(counts.elements()) if key in sources.ROLESET_OF)
    return dict(sorted(counts.items()))


def unweighted(work: Path) -> Contents:
    """The model, but for the weights of its signals."""
    by_source, _ = result_of(work, "instances")
    weights, vectors = result_of(work, "tuned")
    network = TunedNetwork(weights, base_files(SMALL_BASE)[1].read_bytes())
    taught = [instance for name, instances in by_source.items() if name != "glosses" for instance in instances]
    parser = describe_parser(DEFAULT_PARSER)
    return Contents(
        about={
            "name": BUILTIN,
            "scorer": "gloss",
            "inventory": "wordnet",
            "parts_of_speech": list(PARTS_OF_SPEECH),
            "features": ["encoder"],
            "language": "en",
            "parser": {"name": parser.name, "version": parser.version},
            "encoder": {"name": BUILTIN, "fingerprint": network.fingerprint},
            "counts": None,
            "data": {"name": "SemCor, MASC, WordNet, PropBank and model-labelled sentences", "instances": len(taught)},
        },
        extras={
            "meanings": in_8_bits(np.array(list(vectors.values())), LARGEST_IN_MEANING)[0],
            "familiar": np.unique(np.array([mark_of(it.text, it.start) for it in taught], np.uint32)),
        },
        tables={"rows": {name: row for row, name in enumerate(vectors)}, "counts": counts_of(by_source)},
        network=network,
    )


def main(data: Path, work: Path) -> None:
    contents = unweighted(work)
    write_table("links", links.of_wordnet(data, result_of(work, "tuned")[1]))
    sets = fitting.Sets.of(data, result_of(work, "instances")[1], set(contents.extras["familiar"].tolist()))
    contents.about["weights"] = fitting.sense_weights(contents, sets)
    contents.about["roleset_scale"] = fitting.roleset_scale(contents, data)
    contents.about["dictionary_weights"] = fitting.dictionary_weights(contents, sets)
    modelfile.write(FILE, contents)
    models = [Model(GlossScorer(contents, inventory)) for inventory in NAMED.values()]
    write_table("objects", kept(work, "objects", lambda: objects.typical(models, data)))


if __name__ == "__main__":
    main(**arguments(__doc__, "data", "work"))
