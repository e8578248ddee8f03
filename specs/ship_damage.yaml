# Counts, each out of its months in service.
title: Which types of ship suffer least wave damage?
data: data/ships.csv
family: poisson
exposure: months
formula: incidents ~ type + built + period
focus: type
variables:
  incidents: {label: damage incidents}
  months: {label: months in service}
  built: {label: year of building, type: category}
  period: {label: period of service, type: category}
  type: {label: type}
report:
  author: Cargo ships, 1960 to 1979 (Lloyd's Register, through McCullagh and Nelder, 1989)
  rows: ship classes
