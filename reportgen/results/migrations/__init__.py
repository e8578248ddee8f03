"""For each released format of results.json, the step that makes it the next one, in place."""

from reportgen.results.migrations import format_1, format_2

MIGRATIONS = {1: format_1.migrate, 2: format_2.migrate}
