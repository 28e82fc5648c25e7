"""Cases, series, figures and checks."""
