# Counts that spread far more widely than a Poisson model allows.
title: Do older people with private insurance see a doctor more often?
data: data/doctor_visits.csv
family: negative_binomial
formula: visits ~ insurance + health + chronic + gender + school
focus: insurance
variables:
  visits: {label: doctor visits}
  insurance: {label: insurance, labels: {"yes": the privately insured, "no": the rest}}
  health: {label: self-rated health, order: [poor, average, excellent]}
  chronic: {label: chronic conditions}
  school: {label: years of education}
  gender: {label: gender}
report:
  author: Americans over 65, 1987 to 1988 (Deb and Trivedi, 1997)
  rows: people
