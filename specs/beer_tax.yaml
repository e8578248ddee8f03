# A panel. Across states a higher tax goes with more deaths; within each state, with fewer.
title: Do road deaths fall when a state raises its beer tax?
data: {path: data/road_deaths.csv, time: year, subject: state}
derive:
  death_rate: 100000 * deaths / population
ignore: [deaths]
variables:
  death_rate: {label: road deaths, unit: "per 100,000"}
  beer_tax: {label: tax on a case of beer, unit: $, step: 0.5}
  income: {unit: $}
  unemployment: {unit: "%"}
focus: beer_tax
formula: death_rate ~ beer_tax + unemployment + log(income) | state + year
report:
  author: 48 US states, 1982 to 1988 (Ruhm, 1996)
  rows: state-years
