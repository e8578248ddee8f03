# The main example: one question, and a ladder of models that shows why the answer moves.
title: How much is a bathroom worth?
data:
  path: data/ames.csv
  id: parcel
variables:
  price: {label: sale price, unit: $}
  area: {label: floor space, unit: sq ft, step: 100}
  quality: {label: quality rating}
  neighborhood: {label: neighbourhood, reference: North Ames}
  bathrooms: {label: bathrooms}
  half_baths: {label: half bathrooms}
  frontage: {label: street frontage, unit: ft}
  bedrooms: {label: bedrooms}
  year_built: {label: year built}
focus: bathrooms
models:
  - {name: Bathrooms alone, formula: price ~ bathrooms}
  - {name: Same bedrooms, add: bedrooms}
  - {name: Same size, add: area}
  - {name: Same age, add: year_built}
  - {name: Same quality, add: quality}
  - {name: Same neighbourhood, add: neighborhood}
scenarios:
  - {name: Typical home, values: {bathrooms: 1, area: 1200}}
  - {name: With a second bathroom, values: {bathrooms: 2, area: 1250}}
report:
  author: House sales in Ames, Iowa, 2006 to 2010 (De Cock, 2011)
  rows: homes
