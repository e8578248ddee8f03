# Prediction: later sales from earlier ones, against three other methods. Needs the extra `benchmarks`.
title: How well can a sale price be predicted?
data:
  path: data/ames.csv
  id: parcel
filter: sale_condition == "Normal"
variables:
  price: {label: sale price, unit: $}
  area: {label: floor space, unit: sq ft}
  lot_area: {label: lot size, unit: sq ft}
  quality: {label: quality rating}
  neighborhood: {label: neighbourhood}
  year_built: {label: year built}
  garage_spaces: {label: garage spaces}
formula: log(price) ~ log(area) + log(lot_area) + quality + year_built + garage_spaces + central_air
validation: {folds: 4, time: year_sold, benchmarks: [ridge, lasso, knn]}
scenarios:
  - {name: Starter home, values: {area: 950, quality: 5, year_built: 1955, garage_spaces: 1}}
  - {name: New family home, values: {area: 2100, quality: 8, year_built: 2005}}
report:
  author: House sales in Ames, Iowa, 2006 to 2010 (De Cock, 2011)
  rows: homes
