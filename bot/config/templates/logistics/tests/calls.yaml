# Model-written. `bot test` runs these, and skips any in a language that the bot does not speak.
version: 1
tests:
  - name: tracking, after a question about the bot
    language: en
    turns:
      - say: am I talking to a robot
        expect: {prompts: automated}
      - say: I'd like to track my parcel
        expect: {says: parcel}
    never: {prompts: no_match}
  - name: a request that is not covered is not acted on
    language: en
    turns: [I'd like to apply for a mortgage]
    never: {intent: compensation_claim, prompts: confirm.compensation_claim}
  - name: zero reaches a person
    agent: "+442079460000"
    turns:
      - keys: "0"
        expect: {transfer: true}
