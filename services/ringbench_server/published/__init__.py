"""The papers' own figures, to set beside measured ones."""
