"""Gates: a head judged against its base on the project's testbeds, and acceptances."""
