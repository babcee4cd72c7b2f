# Model-written; not checked by a native speaker.
intents:
  emergency:
    description: "Alles, was lebensbedrohlich sein kann."
    name: "einen Notfall"
    reply: "Wenn Lebensgefahr besteht, legen Sie auf und rufen Sie sofort den Notruf an."
    confirm: "Ist das ein medizinischer Notfall?"
  book:
    description: "Einen neuen Termin vereinbaren oder Beschwerden schildern, die nicht dringend sind."
    name: "einen neuen Termin"
  move:
    description: "Einen Termin auf eine andere Zeit legen."
    name: "eine Terminverschiebung"
  cancel:
    description: "Einen Termin absagen."
    name: "eine Terminabsage"
  prescription:
    description: "Ein Folgerezept bestellen oder fragen, ob ein Rezept fertig ist."
    name: "ein Rezept"
    reply: "Ein Folgerezept können Sie auf unserer Webseite oder am Empfang bestellen. Es dauert zwei Werktage."
  test_results:
    description: "Nach dem Ergebnis einer Untersuchung fragen."
    name: "Untersuchungsergebnisse"
    reply: "Ihre Ergebnisse kann ich nicht einsehen. Meist dauert es eine Woche, und wir melden uns, falls etwas zu tun ist."
  opening_hours:
    description: "Wann die Praxis geöffnet ist."
    name: "unsere Sprechzeiten"
    reply: "Wir haben montags bis freitags von acht bis achtzehn Uhr geöffnet."
  directions:
    description: "Wo die Praxis liegt, wie man hinkommt und wo man parkt."
    name: "die Anfahrt"
    reply: "Wir sind gleich neben dem Bahnhof. Parken können Sie hinter dem Haus."
  sick_note:
    description: "Eine Krankschreibung für die Arbeit oder die Schule."
    name: "eine Krankschreibung"
    reply: "Eine Krankschreibung können Sie auf unserer Webseite anfragen. Eventuell müssen Sie dafür in die Sprechstunde kommen."
  register:
    description: "Neu in die Praxis aufgenommen werden."
    name: "die Aufnahme in unsere Praxis"
    reply: "Wir nehmen neue Patientinnen und Patienten auf. Bitte füllen Sie das Formular auf unserer Webseite oder am Empfang aus."
prompts:
  closed: "Leider ist um diese Zeit niemand da. Rufen Sie im Notfall sofort den Notruf an. Sonst erreichen Sie uns zu den Sprechzeiten. Auf Wiederhören."
  no_agent: "Leider kann ich Sie mit niemandem verbinden. Rufen Sie im Notfall sofort den Notruf an. Auf Wiederhören."
  busy: "Leider konnte niemand Ihren Anruf annehmen. Rufen Sie im Notfall sofort den Notruf an. Sonst versuchen Sie es bitte später noch einmal. Auf Wiederhören."
  trouble: "Leider können wir Ihren Anruf gerade nicht annehmen. Rufen Sie im Notfall sofort den Notruf an."
  message_offer: "Leider kann gerade niemand Ihren Anruf annehmen. Rufen Sie im Notfall sofort den Notruf an. Möchten Sie ansonsten eine Nachricht hinterlassen?"
