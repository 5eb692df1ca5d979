import json

import pytest

from tests.helpers import KITCHEN, PREPARE, RAISING, write


@pytest.fixture
def kitchen(index):
    index.import_records(write("kitchen.tsv", KITCHEN))
    write("rows.jsonl", "\n".join(map(json.dumps, PREPARE)))
    return index


@pytest.fixture
def raising(index):
    index.add_texts(RAISING)
    return index
