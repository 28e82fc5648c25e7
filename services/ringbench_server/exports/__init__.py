"""A project's figures as files."""
