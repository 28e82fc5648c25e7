"""Runners and the testbeds that they offer."""
