"""A backup is a zip of JSON Lines, one file a table, so it opens on either database and in any later version."""
