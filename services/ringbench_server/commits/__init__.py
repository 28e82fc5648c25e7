"""Git mirrors and the first-parent history."""
