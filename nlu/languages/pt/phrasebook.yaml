# Model-written; not checked by a native speaker.
prompts:
  greeting: "Sou o assistente automático. Diga."
  choose_language: "Para português, prima {key}."
  no_input: "Desculpe, não ouvi nada. Em que posso ajudar?"
  no_match: "Desculpe, não percebi. Pode dizer de outra forma?"
  confirm: "Pretende {name}?"
  yes_or_no: "Por favor, diga sim ou não. Também pode premir 1 para sim, ou 2 para não."
  which: "A qual se refere? Diga-me, ou use o teclado."
  rephrase: "Peço desculpa pelo engano. Diga-me outra vez do que precisa."
  menu: "Vamos tentar com o teclado."
  menu_option: "Para {name}, prima {key}."
  menu_more: "Para mais opções, prima {key}."
  menu_agent: "Para falar com uma pessoa, prima 0."
  anything_else: "Posso ajudar em mais alguma coisa?"
  go_ahead: "Pode falar, estou a ouvir."
  goodbye: "Agradecemos a sua chamada. Até à próxima."
  transfer: "Vou passar a chamada a um operador. Aguarde, por favor."
  no_agent: "Lamento, nesta linha não posso passar a chamada a ninguém. Por favor, contacte-nos de outra forma. Até à próxima."
  busy: "Lamento, ninguém pôde atender a sua chamada. Por favor, tente mais tarde. Até à próxima."
  trouble: "Lamentamos, de momento não podemos atender a sua chamada. Por favor, tente mais tarde."
  closed: "Lamento, a esta hora não há ninguém para atender a sua chamada. Por favor, volte a ligar no nosso horário de atendimento. Até à próxima."
  announcement: "Motivo da chamada: {name}."
  recording_notice: "Esta chamada está a ser gravada."
  hold: "Um momento, por favor."
  service_trouble: "Lamento, não consegui concluir o pedido."
  digits_heard: "Tenho o número"
  digits_right: "Está correto?"
  digits_more: "Por favor, continue com o resto do número."
  digits_invalid: "Desculpe, não recebi um número válido."
  digits_again: "Por favor, repita o número completo, um algarismo de cada vez."
  digits_keypad: "Por favor, marque o número no teclado e depois prima a tecla cardinal."
  open_question: "Em que posso ajudar?"
  take_your_time: "Com certeza. Diga-me quando pudermos continuar."
  still_here: "Sim, estou aqui."
  automated: "Sou um assistente automático, não uma pessoa. Para falar com uma pessoa, prima 0."
  help: "Pode pedir-me para repetir, voltar atrás ou começar de novo. Para falar com uma pessoa, prima 0."
  help_topics: "Posso ajudar, por exemplo, a {name}."
  going_back: "Está bem, vamos voltar atrás."
  starting_again: "Está bem, vamos começar de novo."
  stopped: "Está bem, não avanço com isso."
  next_request: "Passemos ao seu outro pedido."
  resume: "Há pouco disse que queria {name}. Ainda pretende fazê-lo?"
  not_covered: "Nesse assunto não consigo ajudar."
  value_heard: "Percebi: {value}. Está correto?"
  value_which: "Quer dizer {first}, ou {second}?"
  value_invalid: "Desculpe, não recebi uma resposta válida."
  value_again: "Por favor, diga outra vez."
  value_spell: "Por favor, soletre, uma letra de cada vez."
  value_keypad_date: "Por favor, marque o dia, o mês e o ano, com oito algarismos, e depois prima a tecla cardinal."
  value_keypad_date_month_first: "Por favor, marque o mês, o dia e o ano, com oito algarismos, e depois prima a tecla cardinal."
  value_keypad_date_year_first: "Por favor, marque o ano, o mês e o dia, com oito algarismos, e depois prima a tecla cardinal."
  value_keypad_time: "Por favor, marque a hora no formato de 24 horas, com quatro algarismos, e depois prima a tecla cardinal."
  value_keypad_number: "Por favor, marque o número, com a tecla asterisco no lugar da vírgula, e depois prima a tecla cardinal."
  verify_again: "Lamento, esses dados não correspondem aos nossos. Vamos tentar mais uma vez."
  verify_refused: "Lamento, não consegui confirmar a sua identidade."
  message_offer: "Lamento, de momento ninguém pode atender a sua chamada. Quer deixar uma mensagem, para lhe ligarmos de volta?"
  message_ask: "Por favor, diga agora a sua mensagem."
  message_number: "Para que número devemos ligar?"
  message_same_number: "Podemos ligar-lhe para o número de onde está a ligar?"
  message_taken: "Agradecemos. A sua mensagem foi encaminhada."
words:
  agree: ["sim", "claro", "claro que sim", "certo", "correto", "correcto", "exato", "exacto", "exatamente",
    "exactamente", "isso", "é isso", "isso mesmo", "é isso mesmo", "pois é", "com certeza", "sem dúvida",
    "precisamente", "está bem", "tá bem", "pode ser", "de acordo", "ok", "okay", "pretendo", "pode sim", "força",
    "afirmativo",
    # How the transducer may write the first of these, when it is said alone.
    "sí"]
  disagree: ["não", "nao", "errado", "incorreto", "incorrecto", "negativo", "nada disso", "isso não", "não é isso",
    "não é bem isso", "não está certo", "não está correto", "não exatamente", "não propriamente", "nem por isso",
    "nem pensar", "de maneira nenhuma", "claro que não", "acho que não", "não pretendo", "não quero isso",
    "não foi isso", "não disse isso", "outra coisa", "é outra coisa", "nenhum", "nenhuma",
    # How the transducer may write the first of these, when it is said alone.
    "no"]
  decline: ["não", "acho que não"]
  contrast: ["mas", "porém", "contudo", "no entanto", "embora", "só que", "exceto", "excepto", "a menos que",
    "a não ser que", "em vez de", "ao invés", "aliás", "pensando bem", "mudei de ideias", "talvez", "se calhar",
    "provavelmente", "suponho"]
  instead: ["prefiro", "em vez", "afinal", "mudei de ideia"]
  finished: ["é tudo", "era tudo", "é só", "era só", "só isso", "é só isso", "era só isso", "mais nada", "nada mais",
    "nada", "não preciso de mais nada", "não quero mais nada", "já está", "está tudo", "já chega", "adeus",
    "até logo", "até à próxima", "tchau", "xau", "com licença"]
  thanks: ["obrigado", "obrigada", "muito obrigado", "muito obrigada", "obrigadinho", "obrigadinha", "agradeço",
    "agradecido", "agradecida"]
  agent: ["operador", "operadora", "operadores", "agente", "assistente", "pessoa", "humano", "alguém", "funcionário",
    "funcionária", "colaborador", "colaboradora", "gestor", "gestora", "atendente", "apoio ao cliente",
    "atendimento ao cliente"]
  agent_request: ["com um operador", "com uma operadora", "com o operador", "a um operador", "para um operador",
    "quero um operador", "preciso de um operador", "falar com um agente", "falar com um assistente",
    "falar com uma assistente", "falar com uma pessoa", "com um humano", "ser humano", "pessoa real",
    "pessoa a sério", "pessoa de verdade", "de carne e osso", "falar com um funcionário", "falar com o meu gestor",
    "falar com a minha gestora"]
  filler: ["hã", "hum", "ah", "eh", "oh", "mm", "pois", "bem", "bom", "ora", "ora bem", "então", "portanto", "pronto",
    "olhe", "olha", "pá", "por favor", "se faz favor", "faz favor", "olá", "bom dia", "boa tarde", "boa noite", "um",
    "uma", "o", "a", "e", "é", "acho que", "eu disse", "na verdade", "por agora", "para já", "por hoje", "muito",
    "ótimo", "perfeito", "senhor", "senhora"]
  first: ["1", "primeiro", "primeira", "o primeiro", "a primeira"]
  second: ["dois", "2", "segundo", "segunda", "o segundo", "a segunda"]
  third: ["três", "3", "terceiro", "terceira", "o terceiro", "a terceira"]
  fourth: ["quatro", "4", "quarto", "quarta", "o quarto", "a quarta"]
  double: ["duplo", "duas vezes"]
  triple: ["triplo", "três vezes"]
