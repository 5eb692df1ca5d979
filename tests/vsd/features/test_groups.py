from tests.vsd.helpers import contexts
from vsd.features import groups as features
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser


def test_the_papers_features():
    _, (context,) = contexts(
        {"text": "Rain fell. Snow melted. The soup was [[prepared]] by Mary in a pot. We ate. He left."}
    )
    lexical, syntactic = features.lexical(context), features.syntactic(context)
    assert {name.removeprefix("nearby: ") for name in lexical["nearby"]} == {
        "snow",
        "melt",
        "soup",
        "mary",
        "pot",
        "eat",
    }
    assert {"word -2: soup", "tag -1: VBD", "word +1: by", "tag +2: NNP"} <= set(lexical["window"])
    assert features.object_head(context) == {"object": ["object head: soup", "object head tag: NN"]}
    assert {"voice: passive", "frame: nsubjpass V agent prep", "path to subject: ↓agent ↓pobj", "has prep_in"} <= set(
        syntactic["structure"]
    )
    assert {"subject: mary", "object: soup", "prep_in: pot"} <= set(syntactic["heads"])
    assert "object is under dish.n.02" in features.hypernyms(context)["wordnet object"]
    (entities,) = load_parser(DEFAULT_PARSER).entity_types([context.sentence.text])
    assert features.entity_types(context, entities) == {"entities": ["subject is named: PERSON"]}
