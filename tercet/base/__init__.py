"""What every app may use. Nothing here knows of projects, items or votes."""
