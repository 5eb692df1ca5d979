"""The commands that rebuild what ships in the package. Run them from the checkout, as `python -m recipes.NAME`."""
