"""One SELECT over several tables: `text` vets it, `sandbox` runs it, and `columns` go in and come back."""
