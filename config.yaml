# Every setting, at its default. Flags beat VSD_<NAME> variables, which beat this file. Paths are relative to it.

indexer:
  index: index_store  # The index folder.
  parser: builtin:en  # For new corpora and for training: this, or a spaCy pipeline's name or folder.
  workers: 0  # Processes that parse; 0 is one a core, up to 8.
  examples: 5  # 0 keeps no text or metadata in the index. Any other number keeps all of it.
  gpu: false  # Parse on a GPU with spaCy's own support, in one process. Meant for transformer pipelines.
  mirror: null  # A server that has each pinned download https://HOST/PATH as MIRROR/HOST/PATH.

search:
  rank: frequency  # The order of neighbours: frequency, mi, lmi or logdice.
  top: 50  # How many neighbours to list, and to train with; 0 is all.
  relation: object  # object, subject, indirect_object, prep_<word> or all.
  min_count: null  # Leave out rarer records; null is 3 for mi and 1 for the rest.

vsd:
  features: null  # Feature groups; null is lexical, syntactic, ddn and, for English, encoder.
  ddn_form: blended  # blended, or paper for the object's top neighbours alone.
  ddn_nouns: 50000  # A model carries the neighbours of this many of the commonest nouns.
  encoder: builtin:small  # This, or an ONNX encoder's name at Hugging Face or its folder.
  cost: 1.0  # The SVM's C: higher fits the training data more closely.
  seed: 0  # The seed of folds, of the SVD and of the SVM.
  cache_megabytes: 1000  # Room in each cache: the index's, and .vsd_cache for training rows. 0 keeps none.
  cache_rows: project  # Where training rows are cached. With `index`, removing any text from it clears them too.
  lesk_context: glosses  # What Lesk compares a sense with: the context's words, or their glosses too.
  lesk_relations: [hypernyms, hyponyms, derivations, similar]  # Extended Lesk's relations; there is also parts.
  lesk_depth: 1  # How many steps extended Lesk takes along them.
