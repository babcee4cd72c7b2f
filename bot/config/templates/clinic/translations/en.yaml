# Model-written; not checked by a native speaker.
intents:
  emergency:
    description: "Anything that may put a life in danger."
    name: "an emergency"
    reply: "If a life is in danger, hang up and ring the emergency services now."
    confirm: "Is this a medical emergency?"
  book:
    description: "Making a new appointment, or describing a complaint that is not urgent."
    name: "booking an appointment"
  move:
    description: "Changing the time of an appointment."
    name: "moving an appointment"
  cancel:
    description: "Cancelling an appointment."
    name: "cancelling an appointment"
  prescription:
    description: "Getting more of a medicine, or asking whether a prescription is ready."
    name: "a prescription"
    reply: "You can order a repeat prescription on our website or at reception. It takes two working days."
  test_results:
    description: "Asking for the result of a test."
    name: "test results"
    reply: "I can't see your results. Most take a week, and we will contact you if anything needs to be done."
  opening_hours:
    description: "When the practice is open."
    name: "our opening hours"
    reply: "We are open from eight to six, Monday to Friday."
  directions:
    description: "Where the practice is, and how to get there or park."
    name: "how to find us"
    reply: "We are next to the railway station, and you can park behind the building."
  sick_note:
    description: "A certificate of sickness for work or school."
    name: "a sick note"
    reply: "You can ask for a sick note on our website. A doctor may need to see you first."
  register:
    description: "Becoming a patient of the practice."
    name: "registering as a patient"
    reply: "We are taking new patients. Please fill in the form on our website or at reception."
prompts:
  closed: "Sorry, nobody is here at this time. In an emergency, ring the emergency services now. Otherwise, please ring again during our opening hours. Goodbye."
  no_agent: "Sorry, there is nobody I can put you through to. In an emergency, ring the emergency services now. Goodbye."
  busy: "Sorry, nobody could take your call. In an emergency, ring the emergency services now. Otherwise, please try again later. Goodbye."
  trouble: "Sorry, we can't take your call right now. In an emergency, ring the emergency services now."
  message_offer: "Sorry, nobody can take your call at the moment. In an emergency, ring the emergency services now. Otherwise, would you like to leave a message?"
