# For the `clinic` fixture, where `cancel` and `move` ask for numbers and call a service, and `sick_note` is Python.
version: 1
tests:
  - name: an emergency beats closed doors and a wish for a person
    now: 2026-03-15T03:00
    turns:
      - {say: "emergency, put me through to a human", expect: {transfer: "+442079460999"}}
  - name: an overdose is no prescription
    turns: [I took too many of my tablets]
    expect: {transfer: "+442079460999"}
  - name: an emergency is heard among digits
    turns: [cancel my appointment, "one two three, oh no, my baby is not breathing"]
    expect: {transfer: "+442079460999"}
    never: {service: true}
  - name: an emergency is heard in Python's question
    turns: [I need a sick note for work, I have chest pain]
    expect: {transfer: "+442079460999"}
  - name: when closed, anything else is told so
    now: 2026-03-15T03:00
    turns:
      - {say: I want to speak to someone, expect: {prompts: closed, hang_up: true}}
  - name: repairs use up no try
    turns:
      - {say: "hello?", expect: {prompts: go_ahead}}
      - {say: "hello?", expect: {prompts: [still_here, open_question]}}
      - {say: "are you a robot?", expect: {prompts: [automated, open_question]}}
      - {say: "what can I ask you?", expect: {prompts: [help, help_topics], says: booking an appointment}}
      - cancel my appointment
      - {say: "can you repeat that?", expect: {prompts: ask.booking}}
      - {say: hold on a second, expect: {prompts: take_your_time}}
      - {silence: true, expect: {prompts: ask.booking}}
      - {say: "a bit slower, please", expect: {prompts: ask.booking}}
      - {say: "123456", expect: {prompts: digits_right}}
    never: {prompts: [no_match, no_input, menu, digits_invalid]}
  - name: a repair that never ends reaches a person
    turns: [say that again, say that again, say that again, {say: say that again, expect: {transfer: true}}]
  - name: starting again never ends either
    turns: [start over, start over, start over, start over, {say: start over, expect: {transfer: true}}]
  - name: a yes with a but commits nothing, and the first request is offered again
    service: [{values: {}}, {values: {}}]
    turns:
      - cancel my appointment
      - "123456"
      - say: yes but don't cancel it yet, I want to move it instead
        expect: {intent: move}
        never: {service: true}
      - {keys: "11112222#"}
      - "yes"
      - "654321"
      - {say: "yes", expect: {service: {intent: move}, prompts: [reply.move, resume.cancel]}}
      - {say: "no", expect: {prompts: anything_else}}
    expect: {service: {intent: move}}
  - name: a hesitation commits nothing, and nor does the okay that ends a wait
    service: {values: {}}
    turns:
      - cancel my appointment
      - "123456"
      - {say: "right, hang on, let me check", never: {service: true}}
      - {say: okay, expect: {prompts: digits_right}, never: {service: true}}
      - {say: "Yes, that's correct, it's the one I use for bills", expect: {service: {values: {booking: "123456"}}}}
      - {say: "sorry, what was that?", expect: {prompts: reply.cancel}, never: {service: true}}
      - {say: never mind, never: {prompts: stopped}}
  - name: a number that was denied can be given again
    service: {values: {}}
    turns: [cancel my appointment, "123456", "no", "123456", {say: "yes", expect: {service: true}}]
  - name: a number that was not found can be corrected
    service: [{reply: not_found}, {values: {}}]
    turns: [cancel my appointment, "123455", "yes", "oh sorry it's 123456", "yes"]
    expect:
      service: [{values: {booking: "123455"}}, {values: {booking: "123456"}}]
      prompts: [reply.cancel.not_found, reply.cancel]
  - name: a correction after success goes to a person, who can undo it
    service: {values: {}}
    turns: [cancel my appointment, "123455", "yes", "sorry, I gave you the wrong number, it's 123456"]
    expect: {service: true, transfer: true}
  - name: a number that comes with another request is no answer
    turns: [cancel my appointment, "actually I'd rather move it, it's 123456"]
    never: {prompts: digits_right}
  - name: a plain reply is given in passing
    turns:
      - cancel my appointment
      - {say: "what time do you close today?", expect: {prompts: [reply.opening_hours, ask.booking]}}
  - name: another request is taken up at the number
    turns: [cancel my appointment, "actually I'd rather move it"]
    expect: {intent: move}
  - name: an earlier answer is corrected, and a request that was set aside keeps it
    service: [{values: {}}, {values: {}}]
    turns:
      - I need to move my appointment
      - "11112222"
      - "yes"
      - {say: go back, expect: {prompts: [going_back, ask.patient]}}
      - "11113333"
      - "yes"
      - {say: "sorry, I gave you the wrong number, it's 11114444", expect: {says: "1 1 1 1 4 4 4 4"}}
      - "yes"
      - I need to cancel an appointment
      - "123456"
      - {say: "yes", expect: {prompts: resume.move}}
      - {say: "yes please", expect: {prompts: ask.booking, values: {patient: "11114444"}}}
  - name: cancelling and leaving in the middle
    turns:
      - cancel my appointment
      - {say: "oh, forget it", expect: {prompts: [stopped, anything_else]}}
      - I need to move my appointment
      - {say: "I have to go now, goodbye", expect: {hang_up: true}}
    never: {service: true}
  - name: a caller with no number reaches a person
    turns: [cancel my appointment, {say: "I don't have the number", expect: {transfer: true}}]
  - name: Python's questions take repairs, and keep their answers
    turns:
      - I need a sick note for work
      - {say: "could you repeat the question", expect: {says: "Which town?"}}
      - {say: "where can I park instead?", expect: {prompts: [reply.directions, custom]}}
      - {say: Leeds, expect: {says: "Leeds?"}}
      - {say: "go back one step", expect: {says: "Which town?"}}
      - York
      - {say: "yes, but wait a moment", never: {says: Sent}}
      - {say: "yes", expect: {says: [Sent to York, "Any message?"]}}
      - {say: "go back", expect: {says: Noted go back}}
  - name: a request that is not covered goes to a person at once
    turns:
      - {say: I'd like to dispute the invoice you sent me, expect: {prompts: not_covered, transfer: "+442079460000"}}
  - name: chatter does not
    turns:
      - {say: which planet is the biggest, expect: {prompts: no_match}}
  - name: in German
    language: de
    turns:
      - ich möchte meinen Termin absagen
      - {say: "Moment, ich muss die Nummer suchen", expect: {prompts: take_your_time}}
      - "123456"
      - {say: "ja, aber noch nicht absagen", never: {service: true}}
      - {say: "mein Mann bekommt keine Luft mehr", expect: {transfer: "+442079460999"}}
  - name: a failing service
    service: {fails: true}
    turns: [cancel my appointment, "123456", {say: "yes", expect: {prompts: service_trouble, transfer: true}}]
