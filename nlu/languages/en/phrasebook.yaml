# Model-written; not checked by a native speaker.
prompts:
  greeting: "Hi, I'm the automated assistant. How can I help?"
  choose_language: "For English, press {key}."
  no_input: "Sorry, I didn't hear anything. What can I help you with?"
  no_match: "Sorry, I didn't understand. Could you say it another way?"
  confirm: "Did you mean {name}?"
  yes_or_no: "Please say yes or no. You can also press 1 for yes, or 2 for no."
  which: "Which do you mean? Tell me, or use the keypad."
  rephrase: "My mistake. Please tell me again what you need."
  menu: "Let's try the keypad."
  menu_option: "For {name}, press {key}."
  menu_more: "For more choices, press {key}."
  menu_agent: "To speak to a person, press 0."
  anything_else: "Is there anything else I can help with?"
  go_ahead: "Go ahead, I'm listening."
  goodbye: "Thank you for calling. Goodbye."
  transfer: "I'll put you through to someone. Please hold."
  no_agent: "Sorry, there is nobody I can put you through to on this line. Please contact us another way. Goodbye."
  busy: "Sorry, nobody could take your call. Please try again later. Goodbye."
  trouble: "Sorry, we can't take your call right now. Please try again later."
  closed: "Sorry, nobody is here to take your call at this time. Please ring again during our opening hours. Goodbye."
  announcement: "This call is about {name}."
  recording_notice: "This call is recorded."
  hold: "One moment, please."
  service_trouble: "Sorry, I couldn't get that done."
  digits_heard: "I have"
  digits_right: "Is that right?"
  digits_more: "Please go on with the rest of the number."
  digits_invalid: "Sorry, I didn't get a valid number."
  digits_again: "Please say the whole number again, one digit at a time."
  digits_keypad: "Please type the number on your keypad, and then press the hash key."
  open_question: "How can I help?"
  take_your_time: "Of course. Tell me when you're ready."
  still_here: "Yes, I'm here."
  automated: "I'm an automated assistant, not a person. To speak to a person, press 0."
  help: "You can ask me to repeat something, go back or start again. To speak to a person, press 0."
  help_topics: "You can ask me about things such as {name}."
  going_back: "All right, let's go back."
  starting_again: "All right, let's start again."
  stopped: "All right, I won't go on with that."
  next_request: "Now for your other request."
  resume: "Earlier you asked about {name}. Do you still want that?"
  not_covered: "I can't help with that myself."
  value_heard: "I have {value}. Is that right?"
  value_which: "Do you mean {first}, or {second}?"
  value_invalid: "Sorry, I didn't get an answer that I can use."
  value_again: "Please say it once more."
  value_spell: "Please spell it for me, one letter at a time."
  value_keypad_date: "Please key in the day, the month and the year, as eight digits, and then press the hash key."
  value_keypad_date_month_first: "Please key in the month, the day and the year, as eight digits, and then press the hash key."
  value_keypad_date_year_first: "Please key in the year, the month and the day, as eight digits, and then press the hash key."
  value_keypad_time: "Please key in the time on the 24-hour clock, as four digits, and then press the hash key."
  value_keypad_number: "Please key it in, with the star key for a decimal point, and then press the hash key."
  verify_again: "Sorry, those details don't match ours. Let's try once more."
  verify_refused: "Sorry, I couldn't confirm who you are."
  message_offer: "Sorry, nobody can take your call at the moment. Would you like to leave a message, so that we can call you back?"
  message_ask: "Please say your message now."
  message_number: "Which number should we call you on?"
  message_same_number: "Shall we call you on the number that you are calling from?"
  message_taken: "Thank you. I've passed that on."
words:
  # Agreement with a question.
  agree: ["yes", "yeah", "yep", "yup", "yea", "aye", "sure", "correct", "right", "exactly", "absolutely", "indeed",
    "certainly", "definitely", "of course", "ok", "okay", "alright", "that's it", "that's the one", "i did", "i do",
    "uh huh", "mm hmm", "please do", "go ahead"]
  # Disagreement. The longest match wins, so "not right" is never "right".
  disagree: ["no", "nope", "nah", "wrong", "incorrect", "not really", "not quite", "not at all", "not right",
    "not correct", "not exactly", "not that", "that's not it", "that's not what i meant", "that's not what i said",
    "i didn't", "i did not", "i don't think so", "absolutely not", "certainly not", "definitely not", "of course not",
    "something else", "neither", "neither one", "neither of those", "none of those", "none of them"]
  # The plain refusals among those. Only these end a call after "anything else?".
  decline: ["no", "nope", "nah", "not really", "i don't think so"]
  # These qualify what was said. A yes with one of them commits nothing.
  contrast: ["but", "however", "though", "although", "except", "unless", "rather", "maybe", "perhaps", "probably",
    "i guess", "i suppose", "hang on", "hold on", "wait", "not yet"]
  # These do the same, and also change the subject.
  instead: ["instead", "i'd rather", "i would rather", "i'd prefer", "i'd sooner", "on second thought",
    "on second thoughts", "changed my mind", "before that"]
  # The caller has finished with the call.
  finished: ["that's all", "that is all", "that'll be all", "that will be all", "that's everything", "that's it",
    "nothing else", "nothing", "i'm done", "i'm fine", "i'm good", "all good", "all set", "goodbye", "good bye", "bye"]
  thanks: ["thanks", "thank you", "cheers"]
  # A person, named alone or in a request that matches no intent.
  agent: ["agent", "agents", "operator", "human", "person", "representative", "advisor", "adviser", "staff",
    "speak to someone", "talk to someone", "speak to somebody", "talk to somebody", "speak with someone",
    "customer service", "customer services"]
  # A person, asked for so plainly that it counts inside any request.
  agent_request: ["to an agent", "with an agent", "want an agent", "need an agent", "me an agent", "live agent",
    "to a human", "with a human", "a human being", "real person", "live person", "actual person", "speak to a person",
    "talk to a person", "speak with a person", "talk with a person", "to an operator", "to the operator",
    "to a representative", "with a representative"]
  # Words that add nothing to a short answer.
  filler: ["um", "umm", "uh", "er", "erm", "ah", "oh", "hmm", "mm", "well", "so", "please", "hello", "hi", "a", "an",
    "the", "that's", "that is", "it is", "i think", "i said", "actually", "just", "very much", "so much", "for now",
    "for today", "great", "perfect", "lovely", "and", "option"]
  # The choice among the intents that were offered.
  first: ["one", "1", "first", "first one", "1st", "number one", "number 1", "former"]
  second: ["two", "too", "2", "second", "second one", "2nd", "number two", "number 2", "latter"]
  third: ["three", "3", "third", "third one", "3rd", "number three", "number 3"]
  fourth: ["four", "4", "fourth", "fourth one", "4th", "number four", "number 4"]
  # In a number: the next digit comes twice, or three times; and other words for 0, 1 and 2.
  double: ["double"]
  triple: ["triple", "treble"]
  digit_0: ["oh", "o", "nought"]
