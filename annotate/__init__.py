"""Projects, people, items and their votes."""
