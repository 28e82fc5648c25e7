"""Where a project stands now: the newest figures and checks of every testbed."""
