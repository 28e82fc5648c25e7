"""The agent: leases jobs from a server and runs them in a sandbox."""
