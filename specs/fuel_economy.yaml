# A curve: each extra litre costs less fuel economy than the last.
title: What does a bigger engine cost in fuel economy?
data: data/fuel.csv
variables:
  mpg: {label: fuel economy, unit: mpg}
  engine_size: {label: engine size, unit: litres}
formula: mpg ~ engine_size
report:
  author: Cars of model year 2021 (US Environmental Protection Agency)
  rows: cars
