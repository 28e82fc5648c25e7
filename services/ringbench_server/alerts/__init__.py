"""Slowdowns on the followed branch: suspected, confirmed, bisected, and grouped by commit."""
