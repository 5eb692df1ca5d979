"""What every other part leans on: errors, progress, atomic files, settings and worker pools."""
