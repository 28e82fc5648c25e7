"""GitHub and GitLab: their webhooks come in, and statuses and comments go out."""
