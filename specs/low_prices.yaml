# A shortlist: the sales of one year that fell furthest below what the model expects of such a home.
title: Which homes sold for far less than others like them?
data:
  path: data/ames.csv
  id: parcel
filter: area < 4000
variables:
  price: {label: sale price, unit: $}
  area: {label: floor space, unit: sq ft}
  lot_area: {label: lot size, unit: sq ft}
  quality: {label: quality rating}
  sale_condition: {label: kind of sale}
  garage_spaces: {label: garage spaces}
formula: log(price) ~ log(area) + log(lot_area) + quality + year_built + garage_spaces + central_air
shortlist: {pick: below, rows: 30, where: year_sold == 2009, show: [area, sale_condition]}
report:
  author: House sales in Ames, Iowa, 2006 to 2010 (De Cock, 2011)
  rows: homes
