# `python -m bot.example_service` answers here. Until INTENTLINE_SERVICE_SECRET is set, appointments go to a person.
service: {url: "http://127.0.0.1:8081", optional: true}

# "Tomorrow" is read in this time zone.
timezone: Europe/London

# When nobody can answer, take a message. The console and `bot messages` list them.
messages: true

values:
  patient:
    length: 6
    ask:
      en: What is your patient number?
      de: Wie lautet Ihre Patientennummer?
      es: ¿Cuál es su número de paciente?
  full_name:
    type: name
    ask:
      en: What is your full name?
      de: Wie ist Ihr Vor- und Nachname?
      es: ¿Cuál es su nombre completo?
  birth_date:
    type: birth_date
    ask:
      en: What is your date of birth?
      de: Wie ist Ihr Geburtsdatum?
      es: ¿Cuál es su fecha de nacimiento?
  day:
    type: date
    when: future
    ask:
      en: Which day would suit you?
      de: Welcher Tag passt Ihnen?
      es: ¿Qué día le viene bien?
  time:
    type: time
    choices_from: slots
    ask:
      en: "On {day}, I can offer {slots:time}. Which would you like?"
      de: "Für {day} ist noch frei: {slots:time}. Welche Uhrzeit möchten Sie?"
      es: "Para {day} tengo libre: {slots:time}. ¿Qué hora prefiere?"

flows:
  identify:
    - ask: patient
    - lookup: patient
    - verify: [full_name, birth_date]
    - lookup: appointment
  pick_a_time:
    - ask: day
    - lookup: slots
    - if: {value: slots}
      then:
        - ask: time
        - confirm:
            en: "That's {day}, at {time}. Shall I book it?"
            de: "Also {day}, {time}. Soll ich das so eintragen?"
            es: "Sería {day}, {time}. ¿Se la reservo?"
        - call: book
        - if: {reply: taken}
          then:
            - say:
                en: Sorry, that time has just been taken.
                de: Diese Uhrzeit wurde leider gerade vergeben.
                es: Lo siento, esa hora acaba de ocuparse.
            - forget: time
            - run: pick_a_time
          else:
            - say:
                en: Your appointment is booked.
                de: Ihr Termin ist eingetragen.
                es: Su cita está reservada.
      else:
        - say:
            en: "Sorry, nothing is free on {day}."
            de: "Für {day} ist leider nichts frei."
            es: "Lo siento, no queda nada libre para {day}."
        - forget: day
        - run: pick_a_time
  cancel_it:
    - confirm:
        en: "Your appointment is on {appointment}. Shall I cancel it?"
        de: "Ihr Termin ist: {appointment}. Soll ich ihn absagen?"
        es: "Su cita es: {appointment}. ¿La anulo?"
    - call: cancel
    - say:
        en: It's cancelled.
        de: Der Termin ist abgesagt.
        es: La cita está anulada.
  none_found:
    - say:
        en: I can't find an appointment for you.
        de: Ich finde keinen Termin für Sie.
        es: No encuentro ninguna cita a su nombre.
    - transfer: true
