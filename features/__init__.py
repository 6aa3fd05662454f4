"""Numbers that describe a sentence pair."""
