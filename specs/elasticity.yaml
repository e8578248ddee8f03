# An elasticity: with logs on both sides, the effect is a percentage for a percentage.
title: Does food spending keep pace with income?
data: data/engel.csv
variables:
  food: {label: food spending, unit: francs}
  income: {label: income, unit: francs}
focus: income
formula: log(food) ~ log(income)
scenarios:
  - {name: Modest income, values: {income: 600}}
  - {name: Twice as much, values: {income: 1200}}
report:
  author: Belgian working-class households (Engel, 1857)
  rows: households
