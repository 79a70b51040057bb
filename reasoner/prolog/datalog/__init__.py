"""Tabled rules that are plain Datalog: planned, evaluated bottom-up, and kept up to date as the facts change."""
