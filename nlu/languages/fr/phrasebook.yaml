# Model-written; not checked by a native speaker.
prompts:
  greeting: "Bonjour, ici l'assistant virtuel. Je vous écoute."
  choose_language: "Pour le français, tapez {key}."
  no_input: "Pardon, je n'ai rien entendu. Comment puis-je vous aider ?"
  no_match: "Pardon, je n'ai pas compris. Pouvez-vous le dire autrement ?"
  confirm: "Vous appelez pour {name}, c'est bien ça ?"
  yes_or_no: "Veuillez répondre par oui ou par non. Vous pouvez aussi taper 1 pour oui, ou 2 pour non."
  which: "De quoi s'agit-il ? Dites-le-moi, ou utilisez le clavier."
  rephrase: "Excusez-moi. Pouvez-vous me redire ce dont vous avez besoin ?"
  menu: "Essayons avec les touches du téléphone."
  menu_option: "Pour {name}, tapez {key}."
  menu_more: "Pour d'autres choix, tapez {key}."
  menu_agent: "Pour parler à un conseiller, tapez 0."
  anything_else: "Avez-vous besoin d'autre chose ?"
  go_ahead: "Allez-y, je vous écoute."
  goodbye: "Merci de votre appel. Au revoir."
  transfer: "Je vous mets en relation avec un conseiller. Ne quittez pas."
  no_agent: "Je regrette, je ne peux vous passer personne sur cette ligne. Veuillez nous contacter par un autre moyen. Au revoir."
  busy: "Je regrette, personne n'a pu prendre votre appel. Veuillez rappeler plus tard. Au revoir."
  trouble: "Nous ne pouvons malheureusement pas prendre votre appel pour le moment. Veuillez rappeler plus tard."
  closed: "Je regrette, personne ne peut prendre votre appel à cette heure-ci. Veuillez rappeler pendant nos heures d'ouverture. Au revoir."
  announcement: "Cet appel concerne {name}."
  recording_notice: "Cet appel est enregistré."
  hold: "Un instant, s'il vous plaît."
  service_trouble: "Je regrette, je n'ai pas pu effectuer cette opération."
  digits_heard: "J'ai noté"
  digits_right: "C'est bien ça ?"
  digits_more: "Veuillez me donner la suite du numéro."
  digits_invalid: "Pardon, je n'ai pas reconnu de numéro valide."
  digits_again: "Veuillez répéter le numéro en entier, chiffre par chiffre."
  digits_keypad: "Veuillez taper le numéro sur votre clavier, puis appuyer sur la touche dièse."
  open_question: "Comment puis-je vous aider ?"
  take_your_time: "Bien sûr. Dites-moi quand nous pouvons continuer."
  still_here: "Oui, je suis là."
  automated: "Je suis un assistant virtuel, pas une personne. Pour parler à un conseiller, tapez 0."
  help: "Vous pouvez me demander de répéter, de revenir en arrière ou de recommencer. Pour parler à un conseiller, tapez 0."
  help_topics: "Je peux vous aider, par exemple, pour {name}."
  going_back: "D'accord, revenons en arrière."
  starting_again: "D'accord, recommençons."
  stopped: "D'accord, je ne poursuis pas cette demande."
  next_request: "Passons à votre autre demande."
  resume: "Vous appeliez aussi pour {name}. Est-ce toujours d'actualité ?"
  not_covered: "Je ne peux pas traiter cette demande moi-même."
  value_heard: "J'ai noté : {value}. C'est bien ça ?"
  value_which: "Voulez-vous dire {first}, ou {second} ?"
  value_invalid: "Pardon, je n'ai pas reconnu de réponse valide."
  value_again: "Veuillez le répéter."
  value_spell: "Veuillez l'épeler, lettre par lettre."
  value_keypad_date: "Veuillez taper le jour, le mois et l'année, sur huit chiffres, puis appuyer sur la touche dièse."
  value_keypad_date_month_first: "Veuillez taper le mois, le jour et l'année, sur huit chiffres, puis appuyer sur la touche dièse."
  value_keypad_date_year_first: "Veuillez taper l'année, le mois et le jour, sur huit chiffres, puis appuyer sur la touche dièse."
  value_keypad_time: "Veuillez taper l'heure au format 24 heures, sur quatre chiffres, puis appuyer sur la touche dièse."
  value_keypad_number: "Veuillez taper le nombre, avec la touche étoile pour la virgule, puis appuyer sur la touche dièse."
  verify_again: "Je regrette, ces informations ne correspondent pas aux nôtres. Essayons encore une fois."
  verify_refused: "Je regrette, je n'ai pas pu confirmer votre identité."
  message_offer: "Je regrette, personne ne peut prendre votre appel pour le moment. Voulez-vous laisser un message, pour que nous puissions vous rappeler ?"
  message_ask: "Veuillez dire votre message maintenant."
  message_number: "À quel numéro devons-nous vous rappeler ?"
  message_same_number: "Devons-nous vous rappeler au numéro depuis lequel vous appelez ?"
  message_taken: "Merci. J'ai transmis votre message."
words:
  agree: ["oui", "ouais", "ouaip", "voilà", "c'est ça", "c'est cela", "c'est bien ça", "c'est bien cela", "exact",
    "exactement", "tout à fait", "absolument", "effectivement", "en effet", "bien sûr", "évidemment", "certainement",
    "correct", "d'accord", "ok", "okay", "volontiers", "je veux bien", "je confirme", "affirmatif", "allez-y",
    "ça marche",
    # How the transducer may write the first of these, when it is said alone.
    "we", "wee"]
  disagree: ["non", "nan", "faux", "incorrect", "négatif", "pas du tout", "pas vraiment", "pas exactement",
    "pas tout à fait", "pas ça", "pas cela", "c'est pas ça", "ce n'est pas ça", "ce n'est pas cela", "pas correct",
    "pas d'accord", "absolument pas", "certainement pas", "bien sûr que non", "je ne crois pas", "je crois pas",
    "je ne pense pas", "je pense pas", "ce n'est pas ce que j'ai dit", "c'est pas ce que j'ai dit", "rien à voir",
    "autre chose", "aucun", "aucun des deux", "ni l'un ni l'autre",
    # How the transducer may write the first of these, when it is said alone.
    "no"]
  decline: ["non", "nan", "pas vraiment"]
  contrast: ["mais", "cependant", "pourtant", "toutefois", "par contre", "en revanche", "quoique", "sauf",
    "à moins que", "au lieu de", "réflexion faite", "peut-être", "probablement", "sans doute", "je suppose"]
  instead: ["plutôt", "à la place", "je préfère", "changé d'avis"]
  finished: ["c'est tout", "ce sera tout", "ça sera tout", "c'était tout", "rien", "rien d'autre", "plus rien",
    "c'est bon", "ça ira", "ça va aller", "ça suffit", "j'ai fini", "j'ai terminé", "pas d'autre question",
    "pas d'autres questions", "au revoir", "bonne journée", "bonne soirée", "à bientôt"]
  thanks: ["merci", "merci beaucoup", "merci bien", "merci à vous", "je vous remercie", "c'est gentil"]
  agent: ["conseiller", "conseillers", "conseillère", "agent", "opérateur", "opératrice", "téléconseiller",
    "téléconseillère", "humain", "être humain", "une personne", "quelqu'un", "interlocuteur", "banquier", "banquière",
    "service client", "service clients", "service clientèle", "standard"]
  agent_request: ["à un conseiller", "à une conseillère", "avec un conseiller", "avec une conseillère",
    "à mon conseiller", "à ma conseillère", "veux un conseiller", "voudrais un conseiller",
    "passez-moi un conseiller", "passez-moi quelqu'un", "me passer quelqu'un", "à un agent", "avec un agent",
    "à un opérateur", "à une opératrice", "à un humain", "avec un humain", "un être humain", "vraie personne",
    "personne réelle", "parler à une personne", "parler avec une personne"]
  filler: ["euh", "heu", "hum", "hmm", "ah", "oh", "eh", "ben", "bah", "bon", "eh bien", "alors", "donc", "enfin",
    "en fait", "du coup", "s'il vous plaît", "s'il vous plait", "s'il te plaît", "bonjour", "bonsoir", "allô", "allo",
    "madame", "monsieur", "un", "une", "le", "la", "les", "c'est", "je crois", "je pense", "j'ai dit", "juste",
    "pour le moment", "pour l'instant", "pour aujourd'hui", "très bien", "parfait", "super", "et"]
  first: ["le un", "1", "premier", "première", "le premier", "la première"]
  second: ["deux", "le deux", "2", "deuxième", "le deuxième", "la deuxième", "le second", "la seconde"]
  third: ["trois", "le trois", "3", "troisième", "le troisième", "la troisième"]
  fourth: ["quatre", "le quatre", "4", "quatrième", "le quatrième", "la quatrième"]
  double: ["deux fois", "double"]
  triple: ["trois fois", "triple"]
