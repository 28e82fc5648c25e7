"""A comparison, written for people and for CI systems."""
