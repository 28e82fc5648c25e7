"""The Ringbench service: REST API and background tasks."""
