"""Training, evaluation and the paper's study."""
