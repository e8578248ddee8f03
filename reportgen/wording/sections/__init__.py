"""One file for each section of the report. Each gives a Section, or None when it has nothing to say."""
