"""What ships and what is downloaded, and the cache folder that keeps the downloads."""
