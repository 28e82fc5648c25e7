"""Other tools' result files, read into a project."""
