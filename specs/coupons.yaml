# Successes out of trials. The data is synthetic: 240 made-up campaigns.
title: Do larger discounts get more coupons redeemed? (synthetic data)
data: data/campaigns.csv
formula: redeemed ~ discount + channel
family: logistic
trials: sent
focus: discount
variables:
  redeemed: {label: redemption}
  sent: {label: coupons sent}
  discount: {label: discount, unit: $, step: 5}
  channel: {label: channel}
scenarios:
  - {name: $20 off by email, values: {discount: 20, channel: email}}
report:
  rows: campaigns
