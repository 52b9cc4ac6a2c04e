"""The figures and charts that need all of a project's votes, and the audit."""
