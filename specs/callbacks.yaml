# A yes/no outcome in a randomised trial: names were put on job applications by lot.
title: Does the name on a job application change the response?
data: data/resumes.csv
family: logistic
formula: callback ~ name_sounds + gender + quality + experience + city
focus: name_sounds
randomised: true
variables:
  callback: {label: a callback}
  name_sounds:
    label: the name
    reference: white
    labels: {white: a white-sounding name, black: a Black-sounding name}
  quality: {label: quality of the application}
  experience: {label: experience, unit: years}
  city: {label: city, labels: {boston: Boston, chicago: Chicago}}
  gender: {label: gender}
report:
  author: Applications sent in Boston and Chicago, 2001 and 2002 (Bertrand and Mullainathan, 2004)
  rows: applications
