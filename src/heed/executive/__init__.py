"""Schemas, working memory, activation, clocks and contention. Knows no robot."""
