# Model-written. `bot test` runs these, and skips any in a language that the bot does not speak.
version: 1
tests:
  - name: a request is answered, and the caller leaves
    language: en
    turns:
      - say: how much have I got in my current account
        expect: {intent: balance, prompts: [reply.balance, anything_else]}
      - say: sorry, I missed that
        expect: {prompts: reply.balance}
      - say: no thanks
        expect: {hang_up: true}
  - name: of two requests, the lost card comes first
    language: en
    turns:
      - say: I'd like to know my balance, and I've lost my card
        expect: {prompts: [reply.freeze, reply.balance]}
  - name: a number does not hide a request
    language: en
    turns: [what is my balance my account number is 12345678]
    expect: {intent: balance}
  - name: the opposite of an intent is not acted on
    language: en
    turns: [I found my card so please unfreeze it]
    never: {intent: freeze}
  - name: a request that is not covered goes to a person
    language: en
    agent: "+442079460000"
    turns:
      - say: I'd like a quote for car insurance
        expect: {prompts: not_covered, transfer: true}
  - name: a request in German
    language: de
    turns:
      - say: ich habe meine Karte verloren, bitte sperren Sie sie
        expect: {intent: freeze}
  - name: zero reaches a person
    agent: "+442079460000"
    turns:
      - keys: "0"
        expect: {transfer: true}
