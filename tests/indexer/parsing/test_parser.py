import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from vsd_indexer.parsing import DEFAULT_PARSER, load_parser


@pytest.fixture
def eager_switching():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.parametrize("name", [DEFAULT_PARSER, "en_core_web_sm"])
def test_threads_that_share_a_parser_get_the_serial_answers(eager_switching, name):
    parser = load_parser(name)

    def work(number):
        texts = [f"Ann Lee{number} zorb{number}ed {count} blick{number}x{count}s in Paris." for count in range(6)]
        return parser.parse(texts), parser.entity_types(texts)

    with ThreadPoolExecutor(4) as threads:
        shared = list(threads.map(work, range(12)))
    assert shared == [work(number) for number in range(12)]


def test_a_parser_is_loaded_once_and_pickles_as_its_name():
    parser = load_parser(DEFAULT_PARSER)
    parser.parse(["It has been used."])
    assert load_parser(DEFAULT_PARSER, False) is load_parser(name=DEFAULT_PARSER) is parser
    assert len(pickle.dumps(parser)) < 200
    assert pickle.loads(pickle.dumps(parser)) is parser
