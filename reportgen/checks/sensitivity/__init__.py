"""What each other reasonable way of doing the analysis does to the answer, measured by refitting."""
