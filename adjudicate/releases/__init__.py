"""Making a release, and reading one."""
