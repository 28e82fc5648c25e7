"""Planning, leasing and finishing jobs."""
