# No focus: page 1 ranks what goes with the outcome, and gives the direction and size of the leaders.
title: What goes with a penguin's weight?
data: data/penguins.csv
formula: body_mass_g ~ flipper_length_mm + bill_length_mm + bill_depth_mm + species + sex
variables:
  body_mass_g: {label: weight, unit: grams}
  flipper_length_mm: {label: flipper length, unit: mm}
  bill_length_mm: {label: bill length, unit: mm}
  bill_depth_mm: {label: bill depth, unit: mm}
  species: {label: species}
  sex: {label: sex}
report:
  author: Palmer Archipelago, 2007 to 2009 (Gorman, Williams and Fraser, 2014)
  rows: penguins
