"""Text in, counts stored: corpus readers, parsing, record extraction, the store and its workers."""
