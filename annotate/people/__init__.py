"""Accounts, members, invites, and whose votes count."""
