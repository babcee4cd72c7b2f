# Model-written; not checked by a native speaker.
prompts:
  greeting: "Salve, sono l'assistente virtuale. Mi dica."
  choose_language: "Per l'italiano, prema {key}."
  no_input: "Mi scusi, non ho sentito nulla. Come posso aiutarla?"
  no_match: "Mi scusi, non ho capito. Può dirlo in un altro modo?"
  confirm: "Chiama per {name}, giusto?"
  yes_or_no: "Per favore, risponda sì o no. Può anche premere 1 per il sì, o 2 per il no."
  which: "Quale intende? Me lo dica, oppure usi la tastiera."
  rephrase: "Ho capito male. Mi ripeta di cosa ha bisogno, per favore."
  menu: "Proviamo con la tastiera del telefono."
  menu_option: "Per {name}, prema {key}."
  menu_more: "Per altre opzioni, prema {key}."
  menu_agent: "Per parlare con un operatore, prema 0."
  anything_else: "Posso aiutarla in qualcos'altro?"
  go_ahead: "Prego, la ascolto."
  goodbye: "Grazie per aver chiamato. Arrivederci."
  transfer: "Le passo un operatore. Resti in linea."
  no_agent: "Mi dispiace, su questa linea non posso passarle nessuno. La preghiamo di contattarci in un altro modo. Arrivederci."
  busy: "Mi dispiace, nessuno ha potuto rispondere. La preghiamo di richiamare più tardi. Arrivederci."
  trouble: "Siamo spiacenti, al momento non possiamo rispondere. La preghiamo di richiamare più tardi."
  closed: "Mi dispiace, a quest'ora nessuno può rispondere. La preghiamo di richiamare durante l'orario di apertura. Arrivederci."
  announcement: "Questa chiamata riguarda {name}."
  recording_notice: "Questa chiamata viene registrata."
  hold: "Un momento, per favore."
  service_trouble: "Mi dispiace, non è stato possibile completare l'operazione."
  digits_heard: "Ho capito"
  digits_right: "È corretto?"
  digits_more: "Continui con il resto del numero, per favore."
  digits_invalid: "Mi scusi, non ho ricevuto un numero valido."
  digits_again: "Per favore, ripeta tutto il numero, una cifra alla volta."
  digits_keypad: "Digiti il numero sulla tastiera del telefono, poi prema il tasto cancelletto."
  open_question: "Come posso aiutarla?"
  take_your_time: "Certo. Mi dica quando possiamo continuare."
  still_here: "Sì, sono qui."
  automated: "Sono un assistente virtuale, non una persona. Per parlare con un operatore, prema 0."
  help: "Può chiedermi di ripetere, di tornare indietro o di ricominciare. Per parlare con un operatore, prema 0."
  help_topics: "Può rivolgersi a me, ad esempio, per {name}."
  going_back: "Va bene, torniamo indietro."
  starting_again: "Va bene, ricominciamo."
  stopped: "Va bene, non procedo."
  next_request: "Passiamo all'altra sua richiesta."
  resume: "Prima mi ha detto che chiamava per {name}. Le serve ancora?"
  not_covered: "Per questo non posso aiutarla io."
  value_heard: "Ho capito: {value}. È corretto?"
  value_which: "Intende {first}, oppure {second}?"
  value_invalid: "Mi scusi, non ho ricevuto una risposta valida."
  value_again: "Lo ripeta, per favore."
  value_spell: "Per favore, lo detti una lettera alla volta."
  value_keypad_date: "Digiti il giorno, il mese e l'anno, con otto cifre in tutto, poi prema il tasto cancelletto."
  value_keypad_date_month_first: "Digiti il mese, il giorno e l'anno, con otto cifre in tutto, poi prema il tasto cancelletto."
  value_keypad_date_year_first: "Digiti l'anno, il mese e il giorno, con otto cifre in tutto, poi prema il tasto cancelletto."
  value_keypad_time: "Digiti l'orario nel formato a 24 ore, con quattro cifre, poi prema il tasto cancelletto."
  value_keypad_number: "Digiti il numero, usando il tasto asterisco per la virgola, poi prema il tasto cancelletto."
  verify_again: "Mi dispiace, questi dati non corrispondono ai nostri. Proviamo ancora una volta."
  verify_refused: "Mi dispiace, non ho potuto verificare la sua identità."
  message_offer: "Mi dispiace, al momento nessuno può rispondere. Vuole lasciare un messaggio, così possiamo richiamarla?"
  message_ask: "Dica ora il suo messaggio, per favore."
  message_number: "A quale numero possiamo richiamarla?"
  message_same_number: "Possiamo richiamarla al numero da cui sta chiamando?"
  message_taken: "Grazie. Ho inoltrato il suo messaggio."
words:
  # Whisper may write a lone "sì" as the letter C.
  agree: ["sì", "si", "c", "esatto", "esattamente", "giusto", "corretto", "certo", "certamente", "sicuro", "sicuramente",
    "assolutamente sì", "ovviamente", "infatti", "proprio così", "proprio quello", "è così", "è quello", "va bene",
    "d'accordo", "ok", "okay", "confermo", "volentieri", "come no"]
  disagree: ["no", "sbagliato", "errato", "negativo", "macché", "per niente", "niente affatto", "non proprio",
    "non esattamente", "non è così", "non è quello", "non è questo", "non è giusto", "non è corretto", "non è esatto",
    "non va bene", "assolutamente no", "certo che no", "certamente no", "sicuramente no", "non credo", "non penso",
    "non intendevo questo", "non ho detto questo", "un'altra cosa", "qualcos'altro", "tutt'altro", "nessuno dei due",
    "nessuna delle due"]
  decline: ["no", "non credo"]
  contrast: ["ma", "però", "tuttavia", "anche se", "tranne", "eccetto", "a meno che", "anzi", "ripensandoci",
    "ho cambiato idea", "forse", "probabilmente", "suppongo"]
  instead: ["invece", "piuttosto", "preferisco", "cambiato idea"]
  finished: ["è tutto", "questo è tutto", "tutto qui", "basta", "basta così", "va bene così", "a posto",
    "a posto così", "apposto", "sono a posto", "tutto a posto", "niente", "nulla", "nient'altro", "niente altro",
    "null'altro", "non mi serve altro", "ho finito", "arrivederci", "arrivederla", "buona giornata", "buona serata",
    "ciao ciao"]
  thanks: ["grazie", "grazie mille", "mille grazie", "molte grazie", "grazie tante", "la ringrazio", "ti ringrazio",
    "vi ringrazio", "gentilissimo", "gentilissima"]
  agent: ["operatore", "operatrice", "operatori", "consulente", "agente", "addetto", "addetta", "impiegato",
    "impiegata", "persona", "umano", "essere umano", "qualcuno", "centralino", "servizio clienti",
    "assistenza clienti"]
  agent_request: ["con un operatore", "con un'operatrice", "con l'operatore", "a un operatore", "voglio un operatore",
    "vorrei un operatore", "passi un operatore", "passa un operatore", "passami un operatore",
    "passarmi un operatore", "mi passi qualcuno", "con un consulente", "con un agente", "con un addetto",
    "con un umano", "un essere umano", "persona vera", "persona reale", "in carne e ossa", "parlare con una persona"]
  filler: ["ehm", "eh", "ah", "oh", "mm", "mmm", "mah", "beh", "allora", "dunque", "cioè", "ecco", "insomma",
    "guardi", "senta", "per favore", "per piacere", "per cortesia", "pronto", "salve", "buongiorno", "buonasera",
    "ciao", "un", "uno", "una", "il", "lo", "la", "è", "credo", "penso", "direi", "ho detto", "veramente", "solo",
    "per ora", "per adesso", "per oggi", "perfetto", "benissimo", "ottimo", "e"]
  first: ["uno", "1", "primo", "il primo", "la prima"]
  second: ["due", "2", "secondo", "il secondo", "la seconda"]
  third: ["tre", "3", "terzo", "il terzo", "la terza"]
  fourth: ["quattro", "4", "quarto", "il quarto", "la quarta"]
  double: ["doppio", "due volte"]
  triple: ["triplo", "tre volte"]
