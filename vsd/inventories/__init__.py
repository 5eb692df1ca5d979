"""What senses there are."""
