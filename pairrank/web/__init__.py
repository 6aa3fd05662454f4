"""`pairrank serve`: the JSON API and the page."""
