# No pattern: a sound model. Brothers and sisters are alike, so errors and folds go by family.
title: Do tall parents have tall children?
data: data/galton.csv
variables:
  height: {label: adult height, unit: inches}
  father: {label: father's height, unit: inches}
  mother: {label: mother's height, unit: inches}
  sex: {label: sex}
focus: father
formula: height ~ father + mother + sex
errors: {cluster: family}
validation: {group: family}
report:
  author: Families recorded by Francis Galton (1886)
  rows: children
