"""Words in context to feature vectors."""
