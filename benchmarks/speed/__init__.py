"""Speed, from command to finished files. All the data is synthetic."""
