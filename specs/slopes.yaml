# Slopes by group: an interaction, and a blank that is kept and marked.
title: Is floor space worth the same in every kind of home?
data:
  path: data/ames.csv
  id: parcel
filter: sale_condition == "Normal" and area < 4000
derive:
  age: year_sold - year_built
variables:
  price: {label: sale price, unit: $}
  area: {label: floor space, unit: sq ft, step: 100}
  age: {unit: years}
  quality: {label: quality rating}
  neighborhood: {label: neighbourhood}
  frontage: {label: street frontage, unit: ft, missing: indicator}
focus: area
formula: log(price) ~ area * building_type + age + quality + frontage
report:
  author: House sales in Ames, Iowa, 2006 to 2010 (De Cock, 2011)
  rows: homes
