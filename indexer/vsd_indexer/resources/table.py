"""The one table of what ships with vsd and what it downloads. A test holds the list in docs/setup.md to it."""

from typing import NamedTuple

PIPELINE_VERSION = "3.8.0"
# The edition of conda-forge's archive of NLTK's data.
NLTK_DATA_VERSION = "2022.05.27"
ENCODER = "Xenova/all-MiniLM-L6-v2"
ENCODER_REVISIONS = {ENCODER: "751bff37182d3f1213fa05d7196b954e230abad9"}
# The encoders that ours are tuned from, and their revisions. Stored models need them, so none may be removed.
SMALL_BASE = "sentence-transformers/all-MiniLM-L12-v2"
LARGE_BASE = "sentence-transformers/all-mpnet-base-v2"
BASES = {
    SMALL_BASE: "a50ef00143b4d5391434df20ae11632588ac25be",
    LARGE_BASE: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
}

BUILTIN_PARSER = "builtin:en"
# The pipeline that finds named entities for the built-in parser.
NAME_FINDER = "en_core_web_sm"

SHIPPED = "the package"


class Resource(NamedTuple):
    """Something that ships or is downloaded.

    `checksum` is that of its folder, as `cache.checksum` works it out. Without one, a download is held to the checksum
    that it had on arriving, and what ships to that of the wheel.
    """

    name: str
    source: str
    version: str
    licence: str
    checksum: str | None = None
    non_commercial: bool = False


_SHIPPED = [
    Resource("The code", SHIPPED, "vsd's", "MIT"),
    # Corpora and cached parses go by this version, so raise it whenever the parser would give another parse.
    Resource(BUILTIN_PARSER, SHIPPED, "1", "MIT"),
    Resource("The lemmatiser's lexicon", SHIPPED, "3.0", "WordNet's own"),
    Resource("builtin:news", SHIPPED, "vsd's", "MIT"),
    Resource("WordNet's verbs and glosses", SHIPPED, "3.0", "WordNet's own"),
    Resource("WordNet's interlingual ids", SHIPPED, "3.0", "CC BY 4.0"),
    Resource("PropBank's rolesets", SHIPPED, "3.4", "CC BY-SA 4.0"),
    Resource("VerbNet's classes", SHIPPED, "3.4", "VerbNet's own"),
    Resource("The built-in models' weights", SHIPPED, "vsd's", "Apache-2.0, SemCor's own, CC BY-SA 4.0"),
]

_ENCODERS = [
    Resource(SMALL_BASE, "Hugging Face", BASES[SMALL_BASE], "Apache-2.0", "8b001f774d7616a9"),
    Resource(LARGE_BASE, "Hugging Face", BASES[LARGE_BASE], "Apache-2.0", "34816b1b1656bd8e"),
    Resource(ENCODER, "Hugging Face", ENCODER_REVISIONS[ENCODER], "Apache-2.0", "1dd967d35152f832"),
]

# The licences are as each corpus's README states them.
_CORPORA = [
    Resource("wordnet", "NLTK", "3.0", "WordNet's own", "f5ba3f4738102f78"),
    Resource("semcor", "NLTK", "3.0", "SemCor's own", "4ad0e72c886d1fa1"),
    Resource("reuters", "NLTK", "21578 ApteMod", "For research only", "aa95b35184b045df", non_commercial=True),
]

# As each pipeline's meta.json states them. conda-forge's own metadata calls them all MIT.
_PIPELINE_LICENCES = {
    "en_core_web": "MIT",
    "de_core_news": "MIT",
    "es_core_news": "GPL-3.0",
    "fr_core_news": "LGPL-LR",
    "it_core_news": "CC BY-NC-SA 3.0",
    "nl_core_news": "CC BY-SA 4.0",
    "pt_core_news": "CC BY-SA 4.0",
}
_PIPELINE_CHECKSUMS = {
    "de_core_news_md": "59843efe1d40499a",
    "de_core_news_sm": "b3b2cf91e9522d7a",
    "en_core_web_lg": "9967b1d99683e6c1",
    "en_core_web_md": "60f6ff5f85d9b451",
    "en_core_web_sm": "631093687e65b395",
    "en_core_web_trf": "5a91a00b7114ff39",
    "es_core_news_md": "a69ce2afc7e9bee6",
    "fr_core_news_md": "f95a154f072fe85d",
    "it_core_news_md": "cdcd5326705d28df",
    "nl_core_news_md": "7efc93b43fa4dfb8",
    "pt_core_news_md": "e3fce49cb9ee7710",
}


def _pipeline(family: str, size: str) -> Resource:
    name = f"{family}_{size}"
    licence = _PIPELINE_LICENCES[family]
    return Resource(name, "conda-forge", PIPELINE_VERSION, licence, _PIPELINE_CHECKSUMS.get(name), "-NC" in licence)


_PIPELINES = [
    *(_pipeline(family, size) for family in _PIPELINE_LICENCES for size in ("sm", "md", "lg")),
    _pipeline("en_core_web", "trf"),
]

RESOURCES = {resource.name: resource for resource in (*_SHIPPED, *_ENCODERS, *_CORPORA, *_PIPELINES)}
NLTK_CORPORA = tuple(corpus.name for corpus in _CORPORA)
PIPELINES = frozenset(pipeline.name for pipeline in _PIPELINES)
PARSERS = PIPELINES | {BUILTIN_PARSER}
