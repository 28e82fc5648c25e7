"""Constants and code for NTRU Prime."""
