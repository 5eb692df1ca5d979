"""HTML: a page's article, each article of a database's export, and what the page states about them."""
