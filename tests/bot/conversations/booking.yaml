# For the clinic template as it comes. The clock stands at Wednesday 14 January 2026.
version: 1
tests:
  - name: a request holds the new day and time, and not the old day
    language: en
    service:
      - &record {record: {id: 1, full_name: Test Patient, birth_date: 1980-05-15}}
      - &has_one {values: {appointment: "2026-01-20T09:00"}}
      - &slots {values: {slots: ["09:00", "11:30", "15:00"]}}
      - &done {values: {}}
    turns:
      - move Tuesday's appointment to Friday at three
      - "123456"
      - "yes"
      - Test Patient
      - {say: the fifteenth of May nineteen eighty, expect: {says: [Friday, Shall I book it]}, never: {service: {step: book}}}
      - {say: "yes", expect: {service: {step: book, values: {day: "2026-01-16", time: "15:00"}}}}
    never: {says: ["Test Patient", "eighty"]}
  - name: a day is corrected, a slot is lost, and nothing is booked twice
    language: en
    service: [*record, *has_one, *slots, *slots, {reply: taken}, {values: {slots: ["09:00"]}}, *done]
    turns:
      - I'd like to book an appointment, my patient number is 123456
      - "yes"
      - my name is Test Patient
      - {keys: "15051980#"}
      - the twentieth of January
      - {say: "could you repeat that", expect: {prompts: ask.time}}
      - {say: at four, expect: {prompts: value_invalid}}
      - half past eleven
      - {say: "no, the twenty first", expect: {says: Wednesday, service: {step: slots}}}
      - {say: "yes but wait", never: {service: true}}
      - {say: okay, never: {service: true}}
      - {say: "yes", expect: {says: just been taken, prompts: ask.time}}
      - nine o'clock
      - {say: "yes", expect: {says: is booked}}
      - {say: "say that again", expect: {says: is booked}, never: {service: true}}
  - name: going back from the time asks for the day
    language: en
    service: [*record, *has_one, *slots, {values: {slots: []}}]
    turns:
      - I'd like to book an appointment
      - {keys: "123456#"}
      - {keys: "1"}
      - Test Patient
      - 15 May 1980
      - tomorrow
      - {say: go back, expect: {prompts: [going_back, ask.day]}}
      - {say: Saturday, expect: {says: nothing is free, prompts: ask.day}}
      - {say: "my son has stopped breathing", expect: {intent: emergency}}
  - name: a no to cancelling cancels nothing
    language: en
    service: [*record, *has_one]
    turns: [cancel my appointment, "123456", "yes", Test Patient, 15 May 1980, {say: "no", expect: {prompts: stopped}}]
    never: {service: {step: cancel}}
  - name: a wrong birth date is refused after three attempts at both fields
    language: en
    agent: "+442079460000"
    service: [*record]
    turns: [cancel my appointment, "123456", "yes", Test Patient, 16 May 1980, Test Patient, 15 May 1981, Test Patient, 15 June 1980]
    expect: {prompts: [verify_again, verify_again, verify_refused], transfer: true, service: {step: patient}}
  - name: a name is no emergency by itself, but one is heard at that question
    language: en
    service: [*record]
    turns:
      - cancel my appointment
      - "123456"
      - "yes"
      - {say: "Mary O'Brien", expect: {prompts: ask.birth_date}}
      - 1 May 1980
      - {say: he's not breathing, expect: {prompts: confirm.emergency}}
      - {say: "yes", expect: {intent: emergency}}
  - name: an unknown patient is asked the same
    language: en
    service: [{record: {}}]
    turns: [cancel my appointment, "999999", "yes", Test Patient, {say: 15 May 1980, expect: {prompts: [verify_again, ask.full_name]}}]
  - name: in German
    language: de
    service: [*record, *has_one, *slots, *done]
    turns: [ich möchte einen Termin vereinbaren, "123456", ja, Test Patient, fünfzehnter Mai neunzehnhundertachtzig, übermorgen um halb zwölf, ja]
    expect: {values: {day: "2026-01-16", time: "11:30"}, says: ist eingetragen}
  - name: with nobody to answer, a message is taken
    language: en
    from: "+442079460123"
    service: [*done]
    turns:
      - {say: I want to speak to someone, expect: {prompts: message_offer}}
      - "yes"
      - please could a real person ring me about my letter
      - {say: "yes", expect: {service: {step: message}, prompts: message_taken, hang_up: true}}
  - name: an emergency is heard in a message
    language: en
    turns: [I want to speak to someone, "yes", {say: my wife has collapsed and isn't breathing, expect: {intent: emergency}}]
