"""The REST API: what all its routes share, and those for labelling, projects, imports, invites and jobs."""
