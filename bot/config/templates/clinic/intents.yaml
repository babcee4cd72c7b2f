emergency:
  action: transfer
  priority: true
  miss_rate: 2%
book:
  steps:
    - run: identify
    - run: pick_a_time
move:
  cues:
    day: {en: [to, for, until], de: [auf, zum], es: [al, para, a]}
  steps:
    - run: identify
    - if: {value: appointment}
      then: [{run: pick_a_time}]
      else: [{run: none_found}]
cancel:
  steps:
    - run: identify
    - if: {value: appointment}
      then: [{run: cancel_it}]
      else: [{run: none_found}]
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
