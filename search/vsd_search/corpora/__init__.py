"""Which text a question is about: some corpora, a part of them, or the built-in counts."""
