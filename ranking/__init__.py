"""The Ranker, the fitted models that it applies, and its saved form."""
