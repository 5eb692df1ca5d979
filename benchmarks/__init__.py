"""The commands behind each figure in docs/benchmarks.md. Run them as `python -m benchmarks.NAME DATA_FOLDER`."""
