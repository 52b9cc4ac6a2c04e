"""Durable background jobs. The rows are the truth, and the broker only wakes a worker."""
