"""The site: settings, routes and the command line."""
