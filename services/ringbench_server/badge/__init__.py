"""The health of a project's branch in a word, as JSON and as a badge."""
