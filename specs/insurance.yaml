# Several outcomes in one report, each with its own family, and one correction for them all.
title: How do the privately insured differ?
data: data/doctor_visits.csv
family: negative_binomial
formula: visits ~ insurance + gender + school
focus: insurance
outcomes:
  - chronic
  - {name: poor_health, family: logistic}
derive: {poor_health: health == "poor"}
variables:
  visits: {label: doctor visits}
  chronic: {label: chronic conditions}
  poor_health: {label: poor health}
  insurance: {label: insurance, labels: {"yes": the insured, "no": the uninsured}}
  school: {label: schooling, unit: years}
report:
  author: Americans aged 66 and over (Deb and Trivedi, 1997)
  rows: people
