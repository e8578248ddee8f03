"""What a spec asks."""
