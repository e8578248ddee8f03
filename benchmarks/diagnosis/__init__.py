"""Seeded synthetic regressions whose faults are known by construction, and the rates measured on them."""
