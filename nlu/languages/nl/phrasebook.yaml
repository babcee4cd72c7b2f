# Model-written; not checked by a native speaker.
prompts:
  greeting: "Hallo, met de digitale assistent. Zeg het maar."
  choose_language: "Voor Nederlands, toets {key}."
  no_input: "Sorry, ik heb niets gehoord. Waarmee kan ik u helpen?"
  no_match: "Sorry, dat heb ik niet begrepen. Kunt u het anders zeggen?"
  confirm: "Belt u over {name}?"
  yes_or_no: "Zeg alstublieft ja of nee. U kunt ook 1 toetsen voor ja, of 2 voor nee."
  which: "Welke bedoelt u? Zeg het, of gebruik de toetsen."
  rephrase: "Mijn excuses. Vertelt u nog eens waarvoor u belt."
  menu: "Laten we het met de toetsen proberen."
  menu_option: "Voor {name}, toets {key}."
  menu_more: "Voor meer keuzes, toets {key}."
  menu_agent: "Voor een medewerker, toets 0."
  anything_else: "Kan ik u nog ergens anders mee helpen?"
  go_ahead: "Zegt u het maar, ik luister."
  goodbye: "Bedankt voor het bellen. Tot ziens."
  transfer: "Ik verbind u door met een medewerker. Een ogenblik, alstublieft."
  no_agent: "Helaas kan ik u op deze lijn met niemand doorverbinden. Neem alstublieft op een andere manier contact met ons op. Tot ziens."
  busy: "Helaas kon niemand u te woord staan. Probeert u het later nog eens. Tot ziens."
  trouble: "Helaas kunnen wij u op dit moment niet te woord staan. Probeert u het later nog eens."
  closed: "Helaas is er op dit tijdstip niemand aanwezig. Belt u alstublieft terug tijdens onze openingstijden. Tot ziens."
  announcement: "Dit gesprek gaat over {name}."
  recording_notice: "Dit gesprek wordt opgenomen."
  hold: "Een ogenblik, alstublieft."
  service_trouble: "Sorry, dat is niet gelukt."
  digits_heard: "Ik heb genoteerd:"
  digits_right: "Klopt dat?"
  digits_more: "Gaat u verder met de rest van het nummer."
  digits_invalid: "Sorry, ik heb geen geldig nummer herkend."
  digits_again: "Zeg alstublieft het hele nummer nog eens, cijfer voor cijfer."
  digits_keypad: "Toets het nummer in, en sluit af met een hekje."
  open_question: "Waarmee kan ik u helpen?"
  take_your_time: "Natuurlijk. Zegt u het maar als u zover bent."
  still_here: "Ja, ik ben er nog."
  automated: "Ik ben een automatische assistent, geen mens. Voor een medewerker, toets 0."
  help: "U kunt mij vragen iets te herhalen, terug te gaan of opnieuw te beginnen. Voor een medewerker, toets 0."
  help_topics: "U kunt mij bijvoorbeeld iets vragen over {name}."
  going_back: "Goed, we gaan een stap terug."
  starting_again: "Goed, we beginnen opnieuw."
  stopped: "Goed, daar ga ik niet mee verder."
  next_request: "Dan nu uw andere vraag."
  resume: "U vroeg eerder naar {name}. Wilt u daar nog mee verder?"
  not_covered: "Daar kan ik u zelf niet mee helpen."
  value_heard: "Ik heb genoteerd: {value}. Klopt dat?"
  value_which: "Bedoelt u {first}, of {second}?"
  value_invalid: "Sorry, ik heb geen bruikbaar antwoord herkend."
  value_again: "Zegt u het alstublieft nog eens."
  value_spell: "Spelt u het alstublieft, letter voor letter."
  value_keypad_date: "Toets de dag, de maand en het jaar in, samen acht cijfers, en sluit af met een hekje."
  value_keypad_date_month_first: "Toets de maand, de dag en het jaar in, samen acht cijfers, en sluit af met een hekje."
  value_keypad_date_year_first: "Toets het jaar, de maand en de dag in, samen acht cijfers, en sluit af met een hekje."
  value_keypad_time: "Toets de tijd in volgens de 24-uursklok, in vier cijfers, en sluit af met een hekje."
  value_keypad_number: "Toets het getal in, met een sterretje voor de komma, en sluit af met een hekje."
  verify_again: "Sorry, die gegevens komen niet overeen met de onze. Laten we het nog eens proberen."
  verify_refused: "Sorry, ik heb uw identiteit niet kunnen bevestigen."
  message_offer: "Helaas kan op dit moment niemand u te woord staan. Wilt u een bericht achterlaten, zodat wij u kunnen terugbellen?"
  message_ask: "Spreekt u nu uw bericht in."
  message_number: "Op welk nummer kunnen wij u terugbellen?"
  message_same_number: "Zullen wij u terugbellen op het nummer waarmee u nu belt?"
  message_taken: "Dank u wel. Ik heb het doorgegeven."
words:
  agree: ["ja", "jawel", "jazeker", "jaja", "jep", "jup", "yes", "klopt", "dat klopt", "klopt helemaal", "inderdaad",
    "precies", "juist", "correct", "zeker", "zeker weten", "absoluut", "natuurlijk", "tuurlijk", "uiteraard", "graag",
    "heel graag", "oké", "oke", "ok", "okay", "akkoord", "is goed", "dat is goed", "dat is het", "dat bedoel ik",
    "dat bedoelde ik", "doe maar", "doet u maar", "ga je gang", "gaat u uw gang", "ik denk het wel", "volgens mij wel",
    # How the transducer may write the first of these, when it is said alone.
    "yeah", "ya"]
  disagree: ["nee", "neen", "neuh", "nope", "fout", "verkeerd", "onjuist", "niet echt", "niet helemaal",
    "helemaal niet", "niet juist", "niet correct", "niet goed", "niet precies", "klopt niet", "dat klopt niet",
    "klopt helemaal niet", "dat klopt helemaal niet", "klopt niet helemaal", "dat klopt niet helemaal", "dat niet",
    "dat is het niet", "dat bedoel ik niet", "dat bedoelde ik niet", "dat zei ik niet", "daar bel ik niet over",
    "daar bel ik niet voor", "ik denk het niet", "volgens mij niet", "absoluut niet", "zeker niet", "natuurlijk niet",
    "tuurlijk niet", "uiteraard niet", "juist niet", "liever niet", "doe maar niet", "doet u maar niet", "hoeft niet",
    "dat hoeft niet", "niet nodig", "iets anders", "wat anders", "ergens anders over", "geen van beide",
    # How the transducer may write the first of these, when it is said alone.
    "nay"]
  decline: ["nee", "neen"]
  contrast: ["ja maar", "klopt maar", "oké maar", "echter", "hoewel", "alhoewel", "behalve", "tenzij", "mits",
    "in plaats van", "van gedachten veranderd", "misschien", "wellicht", "waarschijnlijk", "vermoedelijk"]
  instead: ["liever", "in plaats daarvan", "bij nader inzien"]
  finished: ["dat was het", "dat was het wel", "dat was alles", "dat was hem", "dat is alles", "dat is het",
    "verder niets", "verder niks", "verder niet", "niets meer", "niks meer", "niets", "niks", "ik ben klaar",
    "ik weet genoeg", "ik ben geholpen", "geen vragen meer", "geen vragen", "het is goed zo", "is goed zo", "prima zo",
    "tot ziens", "tot horens", "doei", "doeg", "houdoe", "dag", "daag", "fijne dag", "prettige dag", "fijne avond"]
  thanks: ["bedankt", "dank u", "dank u wel", "dankuwel", "dank je", "dank je wel", "dankjewel", "dank",
    "hartelijk dank", "hartelijk bedankt", "heel erg bedankt", "bedankt voor de hulp", "merci"]
  agent: ["medewerker", "medewerkers", "medewerkster", "bankmedewerker", "mens", "persoon", "iemand", "adviseur",
    "telefonist", "telefoniste", "operator", "klantenservice", "helpdesk", "personeel", "doorverbinden",
    "doorverbonden"]
  agent_request: ["medewerker spreken", "medewerkster spreken", "medewerker te spreken", "medewerker praten",
    "medewerker aan de lijn", "met een medewerker", "met een medewerkster", "naar een medewerker",
    "wil een medewerker", "graag een medewerker", "me een medewerker", "mij een medewerker", "echte medewerker",
    "echt mens", "echt persoon", "echte persoon", "levend mens", "met een mens", "mens spreken", "mens aan de lijn",
    "persoon spreken", "met een persoon praten", "verbind me door", "verbind mij door", "verbindt u mij door",
    "verbindt u me door"]
  filler: ["eh", "ehm", "uh", "uhm", "euh", "ah", "oh", "o", "hm", "hmm", "mm", "nou", "tja", "dus", "hoor", "hè",
    "alstublieft", "alsjeblieft", "hallo", "hoi", "goedemorgen", "goedemiddag", "goedenavond", "meneer", "mevrouw",
    "een", "de", "het", "dat is", "het is", "ik denk", "denk ik", "ik zei", "eigenlijk", "gewoon", "even", "maar",
    "wel", "nog", "zo", "voor nu", "voor vandaag", "mooi", "fijn", "top", "super", "perfect", "en"]
  first: ["1", "eerste", "de eerste", "het eerste"]
  second: ["twee", "2", "tweede", "de tweede", "het tweede"]
  third: ["drie", "3", "derde", "de derde", "het derde"]
  fourth: ["vier", "4", "vierde", "de vierde", "het vierde"]
  double: ["dubbel", "twee keer", "tweemaal"]
  triple: ["drie keer", "driemaal"]
