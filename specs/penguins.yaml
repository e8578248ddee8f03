# Clusters: three species hide in one line, and reverse its slope.
title: Are longer penguin bills deeper?
data: data/penguins.csv
variables:
  bill_depth_mm: {label: bill depth, unit: mm}
  bill_length_mm: {label: bill length, unit: mm}
  flipper_length_mm: {label: flipper length, unit: mm}
  body_mass_g: {label: body mass, unit: g}
  species: {label: species}
focus: bill_length_mm
formula: bill_depth_mm ~ bill_length_mm
report:
  author: Palmer Station penguins (Gorman, Williams and Fraser, 2014)
  rows: penguins
