emergency:
  action: transfer
  priority: true
  miss_rate: 2%
book:
  action: transfer
move:
  action: transfer
cancel:
  action: transfer
prescription:
  action: say
test_results:
  action: say
opening_hours:
  action: say
directions:
  action: say
sick_note:
  action: say
register:
  action: say
