"""Reading other tools' result files, and writing ours."""
