"""What `import vsd` exports, and the spaCy component."""
