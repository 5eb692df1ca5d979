import re

from vsd.cli import demo
from vsd_indexer.resources.downloads import nltk_corpus


def test_the_demo_on_less_text_and_one_verb(cli, monkeypatch):
    reuters = nltk_corpus("reuters")
    stories = reuters.fileids()[:300]
    monkeypatch.setattr(reuters, "fileids", lambda: stories)
    monkeypatch.setattr(demo, "NOUNS", ("agreement",))
    monkeypatch.setattr(demo, "VERBS", ("meet",))
    shown = cli("demo", "--workers", 1).out
    baseline, *systems = map(float, re.findall(r"(?m) (\d+\.\d\d)$", shown))
    assert len(systems) == 3 and baseline < min(systems)
    assert re.search(r"agreement: .*reach \d", shown) and "met: satisfy" in shown
    assert re.search(r"1\. raise%2\S+  \d+% ", shown) and "turn_down" in shown
    assert "the model was not trained on the verb 'raise'" in shown
