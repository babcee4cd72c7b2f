# Model-written; not checked by a native speaker.
prompts:
  greeting: "Hallo, hier ist der Sprachcomputer. Worum geht es?"
  choose_language: "Für Deutsch drücken Sie die {key}."
  no_input: "Entschuldigung, ich habe nichts gehört. Wie kann ich Ihnen helfen?"
  no_match: "Entschuldigung, das habe ich nicht verstanden. Können Sie es anders sagen?"
  confirm: "Geht es um {name}?"
  yes_or_no: "Bitte sagen Sie ja oder nein. Sie können auch die 1 für ja oder die 2 für nein drücken."
  which: "Was davon meinen Sie? Sagen Sie es, oder nutzen Sie die Tasten."
  rephrase: "Mein Fehler. Bitte sagen Sie mir noch einmal, worum es geht."
  menu: "Versuchen wir es mit den Telefontasten."
  menu_option: "Für {name} drücken Sie die {key}."
  menu_more: "Für weitere Themen drücken Sie die {key}."
  menu_agent: "Um mit einem Mitarbeiter zu sprechen, drücken Sie die 0."
  anything_else: "Kann ich sonst noch etwas für Sie tun?"
  go_ahead: "Bitte sehr, ich höre."
  goodbye: "Vielen Dank für Ihren Anruf. Auf Wiederhören."
  transfer: "Ich verbinde Sie. Bitte bleiben Sie dran."
  no_agent: "Leider kann ich Sie unter dieser Nummer mit niemandem verbinden. Bitte kontaktieren Sie uns auf einem anderen Weg. Auf Wiederhören."
  busy: "Leider konnte niemand Ihren Anruf annehmen. Bitte versuchen Sie es später noch einmal. Auf Wiederhören."
  trouble: "Leider können wir Ihren Anruf gerade nicht annehmen. Bitte versuchen Sie es später noch einmal."
  closed: "Leider ist um diese Zeit niemand für Sie da. Bitte rufen Sie während unserer Öffnungszeiten wieder an. Auf Wiederhören."
  announcement: "In diesem Anruf geht es um {name}."
  recording_notice: "Dieses Gespräch wird aufgezeichnet."
  hold: "Einen Moment, bitte."
  service_trouble: "Entschuldigung, das hat leider nicht geklappt."
  digits_heard: "Ich habe verstanden:"
  digits_right: "Ist das richtig?"
  digits_more: "Bitte nennen Sie den Rest der Nummer."
  digits_invalid: "Entschuldigung, ich habe keine gültige Nummer erkannt."
  digits_again: "Bitte sagen Sie die ganze Nummer noch einmal, Ziffer für Ziffer."
  digits_keypad: "Bitte geben Sie die Nummer über die Telefontasten ein, und drücken Sie dann die Rautetaste."
  open_question: "Wie kann ich Ihnen helfen?"
  take_your_time: "Natürlich. Sagen Sie Bescheid, wenn Sie so weit sind."
  still_here: "Ja, ich bin da."
  automated: "Ich bin ein Sprachcomputer, kein Mensch. Um mit einem Mitarbeiter zu sprechen, drücken Sie die 0."
  help: "Sie können mich bitten, etwas zu wiederholen, zurückzugehen oder von vorn anzufangen. Um mit einem Mitarbeiter zu sprechen, drücken Sie die 0."
  help_topics: "Ich helfe Ihnen zum Beispiel, wenn es um {name} geht."
  going_back: "In Ordnung, gehen wir einen Schritt zurück."
  starting_again: "In Ordnung, fangen wir von vorn an."
  stopped: "In Ordnung, ich mache damit nicht weiter."
  next_request: "Nun zu Ihrem anderen Anliegen."
  resume: "Vorhin ging es um {name}. Möchten Sie damit weitermachen?"
  not_covered: "Dabei kann ich Ihnen selbst leider nicht helfen."
  value_heard: "Ich habe verstanden: {value}. Ist das richtig?"
  value_which: "Was meinen Sie: {first}, oder {second}?"
  value_invalid: "Entschuldigung, ich habe keine passende Antwort erkannt."
  value_again: "Bitte sagen Sie es noch einmal."
  value_spell: "Bitte buchstabieren Sie es, Buchstabe für Buchstabe."
  value_keypad_date: "Bitte geben Sie Tag, Monat und Jahr mit insgesamt acht Ziffern ein, und drücken Sie dann die Rautetaste."
  value_keypad_date_month_first: "Bitte geben Sie Monat, Tag und Jahr mit insgesamt acht Ziffern ein, und drücken Sie dann die Rautetaste."
  value_keypad_date_year_first: "Bitte geben Sie Jahr, Monat und Tag mit insgesamt acht Ziffern ein, und drücken Sie dann die Rautetaste."
  value_keypad_time: "Bitte geben Sie die Uhrzeit im 24-Stunden-Format mit vier Ziffern ein, und drücken Sie dann die Rautetaste."
  value_keypad_number: "Bitte geben Sie die Zahl ein, mit der Sterntaste für das Komma, und drücken Sie dann die Rautetaste."
  verify_again: "Leider stimmen diese Angaben nicht mit unseren überein. Versuchen wir es noch einmal."
  verify_refused: "Leider konnte ich Ihre Identität nicht bestätigen."
  message_offer: "Leider kann gerade niemand Ihren Anruf annehmen. Möchten Sie eine Nachricht hinterlassen, damit wir Sie zurückrufen können?"
  message_ask: "Bitte sprechen Sie jetzt Ihre Nachricht."
  message_number: "Unter welcher Nummer sollen wir Sie anrufen?"
  message_same_number: "Sollen wir Sie unter der Nummer zurückrufen, von der Sie gerade anrufen?"
  message_taken: "Vielen Dank. Ich habe das weitergegeben."
words:
  agree: ["ja", "jawohl", "jo", "joa", "jep", "jup", "jaja", "genau", "ganz genau", "richtig", "stimmt", "korrekt",
    "exakt", "klar", "na klar", "sicher", "natürlich", "selbstverständlich", "freilich", "absolut", "auf jeden fall",
    "gern", "gerne", "ok", "okay", "in ordnung", "einverstanden", "passt", "so ist es", "das ist es", "darum geht es",
    "darum geht's", "mhm",
    # How the transducer may write the first of these, when it is said alone.
    "yeah", "ya"]
  disagree: ["nein", "nee", "ne", "nö", "falsch", "nicht", "nicht richtig", "nicht korrekt", "nicht ganz",
    "nicht ganz richtig", "nicht genau", "nicht wirklich", "nicht direkt", "stimmt nicht", "stimmt so nicht",
    "stimmt nicht ganz", "passt nicht", "gar nicht", "überhaupt nicht", "eigentlich nicht", "eher nicht",
    "leider nicht", "natürlich nicht", "sicher nicht", "absolut nicht", "auf keinen fall", "keinesfalls",
    "das ist es nicht", "darum geht es nicht", "darum geht's nicht", "das meinte ich nicht",
    "das habe ich nicht gesagt", "ich glaube nicht", "etwas anderes", "was anderes", "quatsch", "weder noch",
    "keins davon", "nichts davon"]
  decline: ["nein", "nee", "ne", "nö", "eigentlich nicht"]
  contrast: ["moment", "warte", "warten sie", "aber", "jedoch", "allerdings", "obwohl", "wobei", "sondern", "außer",
    "ausser", "es sei denn", "vielleicht", "eventuell", "möglicherweise", "wahrscheinlich", "vermutlich"]
  instead: ["stattdessen", "lieber", "anders überlegt", "vorher noch"]
  finished: ["das war's", "das wars", "das war es", "das wär's", "das wärs", "das wäre es", "das war's schon",
    "das war alles", "das ist alles", "das wäre alles", "das reicht", "nichts", "nix", "nichts mehr", "nichts weiter",
    "sonst nichts", "ich bin fertig", "alles gut", "alles erledigt", "hat sich erledigt", "passt schon",
    "keine weiteren fragen", "tschüss", "tschüs", "tschau", "ciao", "auf wiederhören", "wiederhören",
    "auf wiedersehen", "wiedersehen", "schönen tag noch"]
  thanks: ["danke", "danke schön", "dankeschön", "danke sehr", "danke ihnen", "vielen dank", "besten dank",
    "herzlichen dank", "ich danke ihnen"]
  agent: ["mitarbeiter", "mitarbeiterin", "mitarbeitern", "berater", "beraterin", "kundenberater", "kundenberaterin",
    "bankberater", "bankberaterin", "sachbearbeiter", "sachbearbeiterin", "ansprechpartner", "mensch", "menschen",
    "person", "jemand", "jemanden", "jemandem", "agent", "agenten", "operator", "kundenservice", "kundendienst",
    "kundenbetreuung", "verbinden", "weiterleiten", "durchstellen"]
  agent_request: ["mit einem mitarbeiter", "mit einer mitarbeiterin", "zu einem mitarbeiter",
    "zu einer mitarbeiterin", "mitarbeiter sprechen", "mitarbeiterin sprechen", "mit einem berater",
    "mit einer beraterin", "zu einem berater", "berater sprechen", "beraterin sprechen", "mit einem menschen",
    "zu einem menschen", "menschen sprechen", "echter mensch", "echten menschen", "richtigen menschen",
    "echte person", "echten person", "mit einer person sprechen", "mit dem kundenservice sprechen",
    "verbinden sie mich", "stellen sie mich durch"]
  filler: ["äh", "ähm", "öh", "öhm", "hm", "hmm", "ah", "oh", "ach", "ach so", "also", "na", "na ja", "naja", "tja",
    "nun", "bitte", "hallo", "guten tag", "ein", "eine", "einen", "einem", "der", "die", "das", "den", "das ist",
    "es ist", "ich glaube", "ich denke", "ich sagte", "eigentlich", "einfach", "nur", "mal", "halt", "schon", "dann",
    "erst mal", "erstmal", "für heute", "soweit", "sehr", "gut", "super", "prima", "perfekt", "und"]
  first: ["eins", "die eins", "1", "erste", "das erste", "ersteres"]
  second: ["zwei", "zwo", "die zwei", "2", "zweite", "das zweite", "letzteres"]
  third: ["drei", "die drei", "3", "dritte", "das dritte"]
  fourth: ["vier", "die vier", "4", "vierte", "das vierte"]
  double: ["doppel", "zweimal", "zwei mal"]
  triple: ["dreimal", "drei mal"]
  digit_2: ["zwo"]
