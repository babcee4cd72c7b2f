# Model-written; not checked by a native speaker.
prompts:
  greeting: "Tu automatyczny asystent. W czym pomóc?"
  choose_language: "Aby wybrać język polski, proszę nacisnąć {key}."
  no_input: "Przepraszam, nic nie słychać. W czym mogę pomóc?"
  no_match: "Przepraszam, nie rozumiem. Proszę powiedzieć to inaczej."
  confirm: "Czy chodzi o {name}?"
  yes_or_no: "Proszę powiedzieć tak lub nie. Można też nacisnąć 1, jeśli tak, albo 2, jeśli nie."
  which: "O którą sprawę chodzi? Proszę powiedzieć lub użyć klawiatury."
  rephrase: "Przepraszam za pomyłkę. Proszę powiedzieć jeszcze raz, o co chodzi."
  menu: "Spróbujmy użyć klawiatury telefonu."
  menu_option: "Jeśli chodzi o {name}, proszę nacisnąć {key}."
  menu_more: "Aby usłyszeć więcej opcji, proszę nacisnąć {key}."
  menu_agent: "Aby porozmawiać z konsultantem, proszę nacisnąć 0."
  anything_else: "Czy mogę pomóc w czymś jeszcze?"
  go_ahead: "Proszę mówić, słucham."
  goodbye: "Dziękujemy za telefon. Do widzenia."
  transfer: "Łączę z konsultantem. Proszę czekać."
  no_agent: "Niestety na tej linii nie mogę połączyć z konsultantem. Prosimy o kontakt w inny sposób. Do widzenia."
  busy: "Niestety nikt nie mógł odebrać. Proszę spróbować później. Do widzenia."
  trouble: "Niestety nie możemy teraz przyjąć połączenia. Proszę spróbować później."
  closed: "Niestety o tej porze nikt nie może odebrać. Proszę zadzwonić w godzinach naszej pracy. Do widzenia."
  announcement: "W tej rozmowie chodzi o {name}."
  recording_notice: "Ta rozmowa jest nagrywana."
  hold: "Proszę chwilę poczekać."
  service_trouble: "Przepraszam, nie udało się tego załatwić."
  digits_heard: "Mam numer"
  digits_right: "Czy to się zgadza?"
  digits_more: "Proszę podać dalszą część numeru."
  digits_invalid: "Przepraszam, nie udało się rozpoznać prawidłowego numeru."
  digits_again: "Proszę powtórzyć cały numer, cyfra po cyfrze."
  digits_keypad: "Proszę wpisać numer na klawiaturze telefonu, a następnie nacisnąć krzyżyk."
  open_question: "W czym mogę pomóc?"
  take_your_time: "Oczywiście. Proszę dać znać, kiedy możemy kontynuować."
  still_here: "Tak, jestem na linii."
  automated: "Jestem automatycznym asystentem, a nie człowiekiem. Aby porozmawiać z konsultantem, proszę nacisnąć 0."
  help: "Można mnie poprosić o powtórzenie, cofnięcie się o krok lub rozpoczęcie od nowa. Aby porozmawiać z konsultantem, proszę nacisnąć 0."
  help_topics: "Można mnie zapytać na przykład o {name}."
  going_back: "Dobrze, cofnijmy się o krok."
  starting_again: "Dobrze, zacznijmy od nowa."
  stopped: "Dobrze, przerywam tę sprawę."
  next_request: "Przejdźmy do kolejnej sprawy."
  resume: "Wcześniej chodziło o {name}. Czy to nadal aktualne?"
  not_covered: "W tej sprawie nie mogę pomóc."
  value_heard: "Mam zapisane: {value}. Czy to się zgadza?"
  value_which: "Czy ma to być {first}, czy {second}?"
  value_invalid: "Przepraszam, nie udało się rozpoznać prawidłowej odpowiedzi."
  value_again: "Proszę powiedzieć to jeszcze raz."
  value_spell: "Proszę to przeliterować, litera po literze."
  value_keypad_date: "Proszę wpisać dzień, miesiąc i rok, razem osiem cyfr, a następnie nacisnąć krzyżyk."
  value_keypad_date_month_first: "Proszę wpisać miesiąc, dzień i rok, razem osiem cyfr, a następnie nacisnąć krzyżyk."
  value_keypad_date_year_first: "Proszę wpisać rok, miesiąc i dzień, razem osiem cyfr, a następnie nacisnąć krzyżyk."
  value_keypad_time: "Proszę wpisać godzinę w formacie dwudziestoczterogodzinnym, razem cztery cyfry, a następnie nacisnąć krzyżyk."
  value_keypad_number: "Proszę wpisać liczbę, z gwiazdką zamiast przecinka, a następnie nacisnąć krzyżyk."
  verify_again: "Niestety te dane nie zgadzają się z naszymi. Spróbujmy jeszcze raz."
  verify_refused: "Niestety nie udało się potwierdzić tożsamości."
  message_offer: "Niestety nikt nie może teraz odebrać. Czy przyjąć wiadomość, abyśmy mogli oddzwonić?"
  message_ask: "Proszę teraz nagrać wiadomość."
  message_number: "Na jaki numer mamy oddzwonić?"
  message_same_number: "Czy mamy oddzwonić na numer, z którego jest to połączenie?"
  message_taken: "Dziękuję. Wiadomość została przekazana."
words:
  agree: ["tak", "no tak", "tak jest", "owszem", "zgadza się", "dokładnie", "właśnie", "no właśnie", "oczywiście",
    "jasne", "pewnie", "no pewnie", "jak najbardziej", "dobrze", "dobra", "zgoda", "racja", "potwierdzam",
    "o to chodzi", "o to mi chodzi", "w rzeczy samej", "ok", "okej", "mhm", "aha"]
  disagree: ["nie", "no nie", "źle", "błąd", "pomyłka", "nieprawda", "niezupełnie", "nie całkiem", "nie do końca",
    "nie bardzo", "nie tak", "nie to", "to nie to", "nie o to", "nie o to chodzi", "nie o to mi chodzi",
    "nie zgadza się", "nie potwierdzam", "raczej nie", "chyba nie", "wcale nie", "absolutnie nie", "oczywiście że nie",
    "jasne że nie", "właśnie nie", "skądże", "coś innego", "o coś innego", "żadne", "żadne z nich"]
  decline: ["nie", "raczej nie"]
  contrast: ["ale", "lecz", "jednak", "natomiast", "chociaż", "choć", "tylko że", "oprócz", "z wyjątkiem", "chyba że",
    "po namyśle", "zmieniłem zdanie", "zmieniłam zdanie", "być może", "prawdopodobnie", "przypuszczam"]
  instead: ["wolę", "wolałbym", "wolałabym", "zamiast"]
  finished: ["to wszystko", "to już wszystko", "to tyle", "to by było na tyle", "tylko tyle", "nic", "nic więcej",
    "już nic", "w niczym", "wystarczy", "to wystarczy", "wszystko jasne", "wszystko wiem", "koniec", "do widzenia",
    "do usłyszenia", "dobranoc", "miłego dnia", "na razie", "pa"]
  thanks: ["dziękuję", "dziękuje", "dziękujemy", "dzięki", "dziękuję bardzo", "wielkie dzięki", "serdecznie dziękuję"]
  agent: ["konsultant", "konsultanta", "konsultantem", "konsultantowi", "konsultantka", "konsultantki",
    "konsultantkę", "konsultantką", "doradca", "doradcy", "doradcę", "doradcą", "operator", "operatora", "operatorem",
    "agent", "agenta", "agentem", "człowiek", "człowieka", "człowiekiem", "pracownik", "pracownika", "pracownikiem",
    "osoba", "osobę", "osobą", "ktoś", "kogoś", "kimś", "obsługa klienta", "obsługą klienta", "obsługi klienta"]
  agent_request: ["z konsultantem", "z konsultantką", "do konsultanta", "do konsultantki", "chcę konsultanta",
    "poproszę konsultanta", "potrzebuję konsultanta", "z doradcą", "do doradcy", "z człowiekiem", "żywy człowiek",
    "żywego człowieka", "żywym człowiekiem", "prawdziwym człowiekiem", "żywą osobą", "prawdziwą osobą",
    "z kimś żywym", "połącz z operatorem", "połączyć z operatorem", "rozmawiać z operatorem",
    "rozmawiać z pracownikiem", "porozmawiać z pracownikiem", "połączyć z pracownikiem"]
  filler: ["yyy", "yy", "eee", "ee", "hmm", "mm", "no", "a", "o", "i", "więc", "to", "znaczy", "cóż", "proszę",
    "poproszę", "proszę pana", "proszę pani", "panu", "pani", "halo", "dzień dobry", "witam", "cześć", "chyba",
    "raczej", "myślę że", "mówię", "właściwie", "w sumie", "po prostu", "już", "bardzo", "na dziś", "na dzisiaj",
    "super", "świetnie"]
  first: ["jeden", "jedynka", "1", "pierwsza", "pierwsze", "pierwszą"]
  second: ["dwa", "dwójka", "2", "druga", "drugie", "drugą"]
  third: ["trzy", "trójka", "3", "trzecia", "trzecie", "trzecią"]
  fourth: ["cztery", "czwórka", "4", "czwarta", "czwarte", "czwartą"]
  double: ["dwa razy"]
  triple: ["trzy razy"]
  digit_1: ["jedynka"]
  digit_2: ["dwójka"]
