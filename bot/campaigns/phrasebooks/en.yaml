# Model-written; not checked by a native speaker or a lawyer.
# What `bot collect init` puts into a new campaign.
draft:
  title: "Record a few spoken requests"
  introduction: "We are teaching a telephone assistant to understand what callers want. You will see a situation and three examples, and then say what you would say in that situation, in your own words."
  form: |
    We will record your voice while you do the tasks. The recordings, transcripts made from them by a computer, and your native language will be used to build and test speech technology. They may be shared or published as a data set, with a random label in place of your identity. Someone who knows you could still recognise your voice.

    We keep your participant ID so that you can be paid. It is not part of the data set. If you take part by telephone, this service does not store your number, though the telephone company keeps its usual call records.

    Taking part is voluntary, and you must be 18 or older. You can stop at any time. You can also withdraw from your own page, which deletes your recordings and details here. Copies that were shared before then cannot be recalled.
  notice: "This call will record your voice, for the purposes in the consent form on your page. You can withdraw on that page at any time."
texts:
  # Spoken on a call.
  enter_code: "Please key in the six-digit code from your page."
  wrong_code: "That code is not right."
  no_code: "Please check the code on your page, and ring again. Goodbye."
  too_many_codes: "Too many wrong codes have been tried. Please ring again later, or record on your page. Goodbye."
  see_page: "Please open your page and answer the consent form first. Goodbye."
  consent_question: "To agree, press 1. To refuse, press 2. To hear that again, press 3."
  no_consent: "Without your agreement we cannot record. Goodbye."
  instructions: "Speak after the tone. Press the hash key when you have finished, or just wait. Press 1 to hear a task again, 2 to redo your last recording, 3 to skip a task, or 9 to stop early."
  welcome_back: "Welcome back. Let's go on where you stopped."
  your_turn: "Now in your own words."
  saved: "Saved."
  cannot_hear: "We cannot hear you. Please ring again, or record on your page. Goodbye."
  confirm_finish: "To stop before the end, press 9 again. To go on, press 1."
  code_is: "Your completion code is {code}."
  goodbye: "Goodbye."
  trouble: "Sorry, we cannot go on just now. What you have recorded so far is saved. Please ring again in a few minutes."
  # Both spoken and shown.
  situation: "Imagine that you are ringing about this:"
  examples: "For example:"
  not_possible: "Sorry, that is not possible now."
  retake_silence: "We did not hear any words. Please try again."
  retake_clipping: "That was too loud. Please move a little away from the microphone, and try again."
  retake_long: "That was rather long. Please try again, in a sentence or two."
  retake_wrong_language: "That sounded like another language. Please try again in English."
  retake_read_example: "That was very close to the text of the task. Please try again, in your own words."
  retake_duplicate: "We already have that one. Please say something different."
  completed: "Thank you! All your recordings are saved."
  finished_early: "Thank you. You stopped early, and whatever you recorded is saved."
  declined: "You chose not to take part. Nothing was recorded."
  withdrawn: "You have withdrawn. Your recordings and details have been deleted."
  # Shown on the pages.
  language_name: "English"
  choose_language: "Language of your recordings"
  task_count: "Number of recordings: {total}"
  consent_heading: "Consent"
  organiser: "Organiser"
  contact: "Contact"
  native_language: "What is your native language?"
  agree: "I agree, and want to take part"
  disagree: "I do not agree"
  reconsider: "Take part after all"
  full: "Sorry, there is no place free in this study at the moment."
  bad_link: "This link is incomplete, or no longer works. Please open the study again from where you were invited."
  already_joined: "This participant ID has already joined. Please use the link that you joined with."
  page_trouble: "Something went wrong on our side. What you have sent so far is saved. Please try again in a minute."
  progress: "Task {number} of {total}"
  own_words: "Say it in your own words. Do not read out an example, and do not give real names, addresses or numbers."
  by_browser: "Record here"
  by_phone: "By telephone"
  ring: "Ring this number"
  your_code: "Then key in this code"
  keys: "Keys: # done, 1 repeat, 2 redo, 3 skip, 9 stop early. This page follows your call."
  record: "Record"
  stop: "Stop"
  retake: "Record again"
  send: "Send"
  level: "Microphone level"
  recording: "Recording. Speak now."
  listen: "Listen to it, and then send it or record again."
  sending: "Sending…"
  send_failed: "The recording could not be sent. It is still here, so check your connection and press Send again."
  bad_recording: "That recording could not be used. Please record again, for less than a minute."
  microphone_refused: "The browser was not allowed to use your microphone. Allow it in the settings for this site, beside the address bar, and press Record again."
  microphone_missing: "No working microphone was found. Connect one, close other programs that use it, and press Record again."
  cannot_record: "This browser cannot record here. Please try an up-to-date browser, with JavaScript on and an https address."
  skip: "Skip this task"
  finish: "Stop early"
  finish_warning: "You will not be able to do the remaining tasks, and this may affect your payment."
  completion_code: "Your completion code"
  return_to_prolific: "Return to Prolific"
  keep_link: "Keep this page's address to yourself. You need it to come back, or to withdraw."
  withdraw: "Withdraw"
  withdraw_warning: "This deletes all your recordings and details for good, including the record that you took part."
  withdraw_confirm: "Delete everything"
# Words after which a speaker is likely to give personal data.
personal: ["my name is", "my name's", "my surname is", "i am called", "i live at", "my address is", "my new address is",
  "my postcode is", "my zip code is", "my date of birth", "i was born on", "my email is", "my email address is",
  "my password is", "my pin is"]
# Digits as a recogniser may spell them.
digits: ["zero", "oh", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
