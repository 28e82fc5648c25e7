"""The checks. Each raises Failure, or returns a line on what it covered."""
