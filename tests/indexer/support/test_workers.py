import operator
import os
import subprocess
import sys

import pytest

from tests.helpers import write
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.workers import local_pool

SCRIPT = """
from vsd_indexer.support.workers import local_pool
print("started")
with local_pool(2) as pool:
    print(pool.submit(abs, -3).result())
"""


@pytest.mark.parametrize("workers", [1, 2])
def test_results_come_in_the_order_of_the_jobs(workers):
    with local_pool(workers) as pool:
        jobs = ((number, pool.submit(operator.neg, number)) for number in range(40))
        assert [(number, future.result()) for number, future in pool.in_order(jobs)] == [(n, -n) for n in range(40)]


def test_a_dead_worker_is_an_error_with_advice():
    with pytest.raises(VsdError, match="worker process died"), local_pool(2) as pool:
        pool.submit(os._exit, 1).result()


def test_a_script_needs_no_main_guard():
    result = subprocess.run([sys.executable, write("scripts/a.py", SCRIPT)], capture_output=True, text=True, timeout=60)
    assert (result.stdout, result.stderr) == ("started\n3\n", "")
