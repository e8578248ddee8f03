# A roll-out. The states passed their laws in different years, and most never did.
title: Did homicides change when states passed castle-doctrine laws?
data: {path: data/castle_laws.csv, time: year, subject: state}
variables:
  homicide_rate: {label: homicides, unit: "per 100,000"}
  state: {label: state}
change: {after: law == 1, label: the law}
formula: log(homicide_rate) ~ 1
report:
  author: 50 US states, 2000 to 2010 (Cheng and Hoekstra, 2013)
  rows: state-years
