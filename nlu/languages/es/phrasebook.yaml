# Model-written; not checked by a native speaker.
prompts:
  greeting: "Soy el asistente automático. Dígame."
  choose_language: "Para español, pulse {key}."
  no_input: "Perdone, no he oído nada. ¿En qué puedo ayudarle?"
  no_match: "Perdone, no le he entendido. ¿Puede decirlo de otra manera?"
  confirm: "¿Quiere {name}?"
  yes_or_no: "Diga sí o no, por favor. También puede pulsar 1 para sí, o 2 para no."
  which: "¿A cuál se refiere? Dígamelo, o use el teclado."
  rephrase: "Disculpe el error. Dígame otra vez qué necesita."
  menu: "Probemos con el teclado."
  menu_option: "Para {name}, pulse {key}."
  menu_more: "Para más opciones, pulse {key}."
  menu_agent: "Para hablar con una persona, pulse 0."
  anything_else: "¿Puedo ayudarle en algo más?"
  go_ahead: "Dígame, le escucho."
  goodbye: "Gracias por su llamada. Adiós."
  transfer: "Le paso con una persona. No cuelgue, por favor."
  no_agent: "Lo siento, en esta línea no puedo pasarle con nadie. Por favor, contacte con nosotros por otra vía. Adiós."
  busy: "Lo siento, nadie ha podido atender su llamada. Inténtelo de nuevo más tarde. Adiós."
  trouble: "Lo sentimos, ahora no podemos atender su llamada. Inténtelo de nuevo más tarde."
  closed: "Lo siento, a esta hora no hay nadie que pueda atender su llamada. Vuelva a llamar en nuestro horario de atención. Adiós."
  announcement: "Motivo de la llamada: {name}."
  recording_notice: "Esta llamada se está grabando."
  hold: "Un momento, por favor."
  service_trouble: "Lo siento, no he podido hacerlo."
  digits_heard: "He entendido"
  digits_right: "¿Es correcto?"
  digits_more: "Continúe con el resto del número, por favor."
  digits_invalid: "Perdone, no he recibido un número válido."
  digits_again: "Repita el número completo, cifra por cifra, por favor."
  digits_keypad: "Marque el número en el teclado y después pulse la tecla almohadilla."
  open_question: "¿En qué puedo ayudarle?"
  take_your_time: "Por supuesto. Avíseme cuando podamos seguir."
  still_here: "Sí, sigo aquí."
  automated: "Soy un asistente automático, no una persona. Para hablar con una persona, pulse 0."
  help: "Puede pedirme que repita algo, que vuelva atrás o que empiece de nuevo. Para hablar con una persona, pulse 0."
  help_topics: "Puedo ayudarle, por ejemplo, a {name}."
  going_back: "De acuerdo, volvamos atrás."
  starting_again: "De acuerdo, empecemos de nuevo."
  stopped: "De acuerdo, no sigo con eso."
  next_request: "Pasemos a su otra consulta."
  resume: "Antes quería {name}. ¿Todavía quiere hacerlo?"
  not_covered: "Con eso no puedo ayudarle yo."
  value_heard: "He entendido: {value}. ¿Es correcto?"
  value_which: "¿Quiere decir {first}, o {second}?"
  value_invalid: "Perdone, no he recibido una respuesta válida."
  value_again: "Dígalo otra vez, por favor."
  value_spell: "Deletréelo, letra por letra, por favor."
  value_keypad_date: "Marque el día, el mes y el año, con ocho cifras en total, y después pulse la tecla almohadilla."
  value_keypad_date_month_first: "Marque el mes, el día y el año, con ocho cifras en total, y después pulse la tecla almohadilla."
  value_keypad_date_year_first: "Marque el año, el mes y el día, con ocho cifras en total, y después pulse la tecla almohadilla."
  value_keypad_time: "Marque la hora en formato de 24 horas, con cuatro cifras, y después pulse la tecla almohadilla."
  value_keypad_number: "Márquelo en el teclado, con la tecla asterisco para separar los decimales, y después pulse la tecla almohadilla."
  verify_again: "Lo siento, esos datos no coinciden con los nuestros. Vamos a intentarlo otra vez."
  verify_refused: "Lo siento, no he podido confirmar su identidad."
  message_offer: "Lo siento, ahora nadie puede atender su llamada. ¿Quiere dejar un mensaje para que le llamemos?"
  message_ask: "Diga su mensaje ahora, por favor."
  message_number: "¿A qué número quiere que le llamemos?"
  message_same_number: "¿Quiere que le llamemos al número desde el que está llamando?"
  message_taken: "Gracias. Ya he pasado su mensaje."
words:
  # Whisper may write a lone "sí" as the letter C.
  agree: ["sí", "si", "c", "vale", "claro", "claro que sí", "correcto", "exacto", "exactamente", "eso", "eso es",
    "eso mismo", "así es", "efectivamente", "en efecto", "por supuesto", "desde luego", "de acuerdo", "cierto",
    "justo", "ok", "okey", "ajá", "afirmativo", "adelante", "cómo no"]
  disagree: ["no", "qué va", "para nada", "en absoluto", "ni hablar", "negativo", "incorrecto", "tampoco", "eso no",
    "no es eso", "no es así", "no es correcto", "no exactamente", "no del todo", "creo que no", "claro que no",
    "por supuesto que no", "desde luego que no", "no he dicho eso", "no quiero eso", "nada de eso", "se equivoca",
    "te equivocas", "otra cosa", "es otra cosa", "ninguno", "ninguna"]
  decline: ["no", "creo que no"]
  contrast: ["pero", "aunque", "sin embargo", "no obstante", "sino", "excepto", "salvo", "a menos que",
    "a no ser que", "más bien", "he cambiado de idea", "quizá", "quizás", "tal vez", "a lo mejor", "probablemente",
    "supongo"]
  instead: ["prefiero", "en vez de", "en lugar de", "pensándolo bien", "cambié de idea"]
  finished: ["eso es todo", "eso era todo", "es todo", "ya está", "ya estaría", "nada", "nada más",
    "no necesito nada más", "no quiero nada más", "solo eso", "sólo eso", "era solo eso", "con eso basta",
    "con eso me vale", "es suficiente", "ya he terminado", "todo bien", "adiós", "adios", "hasta luego",
    "hasta pronto", "chao"]
  thanks: ["gracias", "muchas gracias", "muchísimas gracias", "mil gracias", "muy amable", "se lo agradezco",
    "te lo agradezco"]
  agent: ["agente", "agentes", "operador", "operadora", "operadores", "persona", "humano", "alguien", "gestor",
    "gestora", "asesor", "asesora", "empleado", "empleada", "representante", "teleoperador", "teleoperadora",
    "atención al cliente", "servicio al cliente"]
  agent_request: ["hablar con un agente", "hablar con una agente", "quiero un agente", "necesito un agente",
    "con un operador", "con una operadora", "con un humano", "ser humano", "persona real", "persona de verdad",
    "de carne y hueso", "hablar con una persona", "páseme con un agente", "pásame con un agente",
    "póngame con un agente", "ponme con un agente", "páseme con una persona", "pásame con una persona",
    "póngame con una persona", "ponme con una persona", "hablar con un gestor", "hablar con mi gestor",
    "hablar con mi gestora", "hablar con un asesor"]
  filler: ["buen día", "eh", "em", "ah", "oh", "mm", "mmm", "pues", "bueno", "a ver", "o sea", "mire", "mira", "oiga", "oye",
    "por favor", "porfa", "hola", "buenas", "buenos días", "buenas tardes", "un", "una", "el", "la", "y", "que", "es",
    "creo", "he dicho", "la verdad", "de momento", "por ahora", "por hoy", "genial", "perfecto", "estupendo",
    "muy bien", "venga", "señor", "señora"]
  first: ["uno", "el uno", "1", "primero", "primera", "el primero", "la primera", "lo primero"]
  second: ["dos", "el dos", "2", "segundo", "segunda", "el segundo", "la segunda", "lo segundo"]
  third: ["tres", "el tres", "3", "tercero", "tercera", "el tercero", "la tercera"]
  fourth: ["cuatro", "el cuatro", "4", "cuarto", "cuarta", "el cuarto", "la cuarta"]
  double: ["doble"]
  triple: ["triple"]
