abroad:
  action: say
address:
  action: say
app_error:
  action: say
atm_limit:
  action: say
balance:
  action: say
business_loan:
  action: transfer
card_issues:
  action: say
cash_deposit:
  action: say
direct_debit:
  action: say
freeze:
  action: say
  urgent: true
high_value_payment:
  action: say
joint_account:
  action: say
latest_transactions:
  action: say
pay_bill:
  action: say
