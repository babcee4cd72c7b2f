# Model-written; not checked by a native speaker.
prompts:
  greeting: "Tady automatický asistent. Co si přejete?"
  choose_language: "Pro češtinu stiskněte {key}."
  no_input: "Promiňte, nic neslyším. S čím vám mohu pomoci?"
  no_match: "Promiňte, nerozumím. Můžete to říct jinak?"
  confirm: "Máte na mysli {name}?"
  yes_or_no: "Řekněte prosím ano, nebo ne. Můžete také stisknout 1 pro ano, nebo 2 pro ne."
  which: "Co máte na mysli? Řekněte to, nebo použijte klávesnici."
  rephrase: "Omlouvám se. Řekněte mi prosím znovu, co potřebujete."
  menu: "Zkusme to přes klávesnici."
  menu_option: "Pokud jde o {name}, stiskněte {key}."
  menu_more: "Pro další možnosti stiskněte {key}."
  menu_agent: "Pro spojení s operátorem stiskněte 0."
  anything_else: "Mohu vám pomoci ještě s něčím?"
  go_ahead: "Prosím, poslouchám."
  goodbye: "Děkujeme za zavolání. Na shledanou."
  transfer: "Přepojím vás na operátora. Vyčkejte prosím."
  no_agent: "Na této lince vás bohužel nemám na koho přepojit. Kontaktujte nás prosím jinak. Na shledanou."
  busy: "Váš hovor bohužel nikdo nemohl přijmout. Zkuste to prosím později. Na shledanou."
  trouble: "Váš hovor teď bohužel nemůžeme přijmout. Zkuste to prosím později."
  closed: "V tuto dobu tu bohužel není nikdo, kdo by váš hovor přijal. Zavolejte prosím v naší provozní době. Na shledanou."
  announcement: "V tomto hovoru jde o {name}."
  recording_notice: "Tento hovor je nahráván."
  hold: "Okamžik, prosím."
  service_trouble: "Promiňte, to se mi nepodařilo vyřídit."
  digits_heard: "Mám číslo"
  digits_right: "Je to správně?"
  digits_more: "Pokračujte prosím zbytkem čísla."
  digits_invalid: "Promiňte, nemám platné číslo."
  digits_again: "Řekněte prosím celé číslo znovu, po jednotlivých číslicích."
  digits_keypad: "Zadejte prosím číslo na klávesnici a potom stiskněte křížek."
  open_question: "S čím vám mohu pomoci?"
  take_your_time: "Samozřejmě. Řekněte mi, až budeme moci pokračovat."
  still_here: "Ano, jsem tady."
  automated: "Jsem automatický asistent, ne člověk. Pro spojení s operátorem stiskněte 0."
  help: "Můžete mě požádat o zopakování, o krok zpět nebo o to, abychom začali znovu. Pro spojení s operátorem stiskněte 0."
  help_topics: "Můžete se mě zeptat například na {name}."
  going_back: "Dobře, vraťme se o krok zpět."
  starting_again: "Dobře, začněme znovu."
  stopped: "Dobře, nebudu v tom pokračovat."
  next_request: "Teď k vašemu dalšímu požadavku."
  resume: "Předtím šlo o {name}. Chcete to ještě řešit?"
  not_covered: "S tím vám já pomoci nemohu."
  value_heard: "Mám zapsáno: {value}. Je to správně?"
  value_which: "Je to {first}, nebo {second}?"
  value_invalid: "Promiňte, takovou odpověď nemohu použít."
  value_again: "Řekněte to prosím ještě jednou."
  value_spell: "Vyhláskujte mi to prosím, písmeno po písmenu."
  value_keypad_date: "Zadejte prosím den, měsíc a rok, celkem osm číslic, a potom stiskněte křížek."
  value_keypad_date_month_first: "Zadejte prosím měsíc, den a rok, celkem osm číslic, a potom stiskněte křížek."
  value_keypad_date_year_first: "Zadejte prosím rok, měsíc a den, celkem osm číslic, a potom stiskněte křížek."
  value_keypad_time: "Zadejte prosím čas ve čtyřiadvacetihodinovém formátu, celkem čtyři číslice, a potom stiskněte křížek."
  value_keypad_number: "Zadejte to prosím na klávesnici, místo desetinné čárky použijte hvězdičku, a potom stiskněte křížek."
  verify_again: "Promiňte, tyto údaje se s našimi neshodují. Zkusme to ještě jednou."
  verify_refused: "Promiňte, nepodařilo se mi ověřit vaši totožnost."
  message_offer: "Váš hovor teď bohužel nikdo nemůže přijmout. Chcete zanechat vzkaz, abychom vám mohli zavolat zpět?"
  message_ask: "Teď prosím řekněte svůj vzkaz."
  message_number: "Na jaké číslo vám máme zavolat?"
  message_same_number: "Máme vám zavolat na číslo, ze kterého voláte?"
  message_taken: "Děkuji. Váš vzkaz je předán."
words:
  agree: ["ano", "jo", "jojo", "no jo", "no ano", "jasně", "no jasně", "jistě", "určitě", "samozřejmě", "ovšem",
    "přesně", "přesně tak", "správně", "je to tak", "to je ono", "to sedí", "souhlasí", "souhlasím", "dobře",
    "rozhodně", "ok", "oukej", "mhm"]
  disagree: ["ne", "nene", "né", "nikoli", "nikoliv", "to ne", "no ne", "kdepak", "špatně", "omyl", "vůbec ne",
    "ani ne", "spíš ne", "asi ne", "určitě ne", "rozhodně ne", "samozřejmě že ne", "jistě že ne", "ne tak docela",
    "ne úplně", "to není ono", "není to tak", "není to správně", "nesouhlasí", "nesouhlasím", "to nesedí", "to nechci",
    "něco jiného", "něco jinýho", "ani jedno", "nic z toho"]
  decline: ["ne", "ani ne", "to ne"]
  contrast: ["ale", "avšak", "však", "jenže", "nicméně", "i když", "ačkoli", "kromě", "ledaže", "spíš", "spíše",
    "rozmyslel", "rozmyslela", "možná", "snad", "nejspíš", "pravděpodobně"]
  instead: ["raději", "radši", "místo toho"]
  finished: ["to je všechno", "to je vše", "to bude všechno", "to bude vše", "to by bylo všechno", "to by bylo vše",
    "nic", "už nic", "nic dalšího", "nic víc", "s ničím", "stačí", "to stačí", "to mi stačí", "hotovo",
    "na shledanou", "nashledanou", "nashle", "naschle", "na slyšenou", "sbohem", "mějte se", "hezký den"]
  thanks: ["děkuji", "děkuju", "děkujeme", "díky", "dík", "díky moc", "děkuji mockrát", "děkuju mockrát",
    "děkuji pěkně"]
  agent: ["operátor", "operátora", "operátorem", "operátorovi", "operátorka", "operátorku", "operátorkou",
    "operátorce", "člověk", "člověka", "člověkem", "poradce", "poradcem", "poradci", "bankéř", "bankéře", "bankéřem",
    "bankéřku", "bankéřkou", "pracovník", "pracovníka", "pracovníkem", "agent", "agenta", "agentem", "někdo",
    "někoho", "někým", "osoba", "osobu", "osobou", "zákaznická podpora", "zákaznickou podporu", "zákaznický servis"]
  agent_request: ["mluvit s operátorem", "spojit s operátorem", "spojte mě s operátorem", "s operátorkou",
    "na operátora", "na operátorku", "chci operátora", "potřebuju operátora", "potřebuji operátora",
    "dejte mi operátora", "s člověkem", "živý člověk", "živého člověka", "živýho člověka", "živým člověkem",
    "skutečným člověkem", "živou osobou", "s někým živým", "někoho živého", "mluvit s poradcem", "mluvit s bankéřem",
    "mluvit s pracovníkem"]
  filler: ["ehm", "em", "eee", "hm", "hmm", "mm", "no", "tak", "takže", "teda", "tedy", "jako", "prostě", "vlastně",
    "a", "aha", "prosím", "prosím vás", "haló", "dobrý den", "ahoj", "to", "to je", "myslím", "myslím že", "říkám",
    "asi", "už", "zatím", "pro dnešek", "moc", "mockrát", "vám", "super", "výborně", "skvělé"]
  first: ["jedna", "jednička", "1", "první", "to první"]
  second: ["dva", "dvě", "dvojka", "2", "druhé", "druhý", "druhá", "to druhé"]
  third: ["tři", "trojka", "3", "třetí", "to třetí"]
  fourth: ["čtyři", "čtyřka", "4", "čtvrté", "to čtvrté"]
  double: ["dvakrát"]
  triple: ["třikrát"]
  digit_1: ["jednička"]
  digit_2: ["dvojka"]
