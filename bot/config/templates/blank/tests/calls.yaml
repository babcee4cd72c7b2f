# Model-written. `bot test` runs these, and skips any in a language that the bot does not speak.
version: 1
tests:
  - name: a caller who asks for a person reaches one
    language: en
    agent: "+442079460000"
    turns:
      - say: could you say that again
        expect: {prompts: greeting}
      - say: I want to speak to someone
        expect: {transfer: true}
  - name: zero reaches a person
    agent: "+442079460000"
    turns:
      - keys: "0"
        expect: {transfer: true}
