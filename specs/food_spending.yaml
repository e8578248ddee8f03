# A fan: richer households vary more in what they spend.
title: How much of extra income goes on food?
data: data/engel.csv
variables:
  food: {label: food spending, unit: francs}
  income: {label: income, unit: francs, step: 100}
focus: income
formula: food ~ income
report:
  author: Belgian working-class households (Engel, 1857)
  rows: households
