import vsd
from vsd.datasets import load_dataset
from vsd.features.contexts import contexts_of
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser

UNSEEN = "She prepared the stew. She prepared the recruit."


class Certain(vsd.Tagger):
    """The built-in model with no doubts, so that shares can be worked out by hand."""

    def __init__(self):
        super().__init__(vsd.load().scorer)

    def decide(self, contexts, explain=False):
        return [it._replace(ranked=[(it.sense, 1.0)], choices=it.choices[:1]) for it in super().decide(contexts)]


def senses(tagger, text):
    return [tag.sense for tag in tagger.tag(text)]


def contexts(*rows):
    instances = load_dataset([{"sense": "a", **row} for row in rows], None, DEFAULT_PARSER).instances
    return instances, contexts_of(instances, load_parser(DEFAULT_PARSER))


def targets(data, key=None, **options):
    instances = load_dataset(data, key, DEFAULT_PARSER, **options).instances
    return [(it.lemma, it.text[it.start : it.end], *it.senses) for it in instances]
