"""Snapshots, their history and past runs, in SQLite or PostgreSQL."""
