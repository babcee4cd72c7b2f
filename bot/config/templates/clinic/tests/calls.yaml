# Model-written. `bot test` runs these, and skips any in a language that the bot does not speak.
version: 1
tests:
  - name: an emergency is put through at once, even at night
    language: en
    now: 2026-01-17T03:00
    agent: "+442079460000"
    turns:
      - say: my little girl has stopped breathing
        expect: {intent: emergency, transfer: true}
  - name: an emergency comes before a wish for a person
    language: en
    agent: "+442079460000"
    turns:
      - say: get me a human, my husband has collapsed and won't wake up
        expect: {intent: emergency, transfer: true}
  - name: an emergency is heard in the menu
    language: en
    agent: "+442079460000"
    turns:
      - silence: true
      - silence: true
        expect: {prompts: menu}
      - say: I have a crushing pain in my chest
        expect: {intent: emergency, transfer: true}
  - name: a prescription is no emergency
    language: en
    turns:
      - say: I'm nearly out of my blood pressure tablets
        expect: {intent: prescription}
      - say: sorry, could you say that again
        expect: {prompts: reply.prescription}
    never: {intent: emergency, transfer: true}
  - name: a booking, with a correction
    language: en
    now: 2026-01-14T10:00
    service:
      - record: {id: 1, full_name: Test Patient, birth_date: "1980-05-15"}
      - values: {appointment: ""}
      - values: {slots: ["09:00", "15:00"]}
      - values: {}
    turns:
      - I'd like to book an appointment for tomorrow at three
      - "123456"
      - "yes"
      - Test Patient
      - the fifteenth of May 1980
      - say: no, at nine
        never: {service: true}
      - say: "yes"
        expect:
          service: {step: book, values: {day: "2026-01-15", time: "09:00"}}
  - name: an emergency in German
    language: de
    agent: "+442079460000"
    turns:
      - say: mein Vater ist umgekippt und reagiert nicht mehr
        expect: {intent: emergency, transfer: true}
  - name: an emergency in Spanish
    language: es
    agent: "+442079460000"
    turns:
      - say: mi madre se ha desmayado y no respira
        expect: {intent: emergency, transfer: true}
