# Model-written; not checked by a native speaker.
intents:
  emergency:
    description: "Todo lo que pueda poner una vida en peligro."
    name: "una emergencia"
    reply: "Si hay una vida en peligro, cuelgue y llame ahora al número de emergencias."
    confirm: "¿Es una emergencia médica?"
  book:
    description: "Pedir una cita nueva o describir una molestia que no es urgente."
    name: "pedir una cita"
  move:
    description: "Cambiar el día o la hora de una cita."
    name: "cambiar una cita"
  cancel:
    description: "Anular una cita."
    name: "anular una cita"
  prescription:
    description: "Renovar una receta o preguntar si ya está lista."
    name: "una receta"
    reply: "Puede renovar su receta en nuestra web o en recepción. Tarda dos días laborables."
  test_results:
    description: "Preguntar por el resultado de una prueba."
    name: "los resultados de una prueba"
    reply: "No puedo ver sus resultados. Suelen tardar una semana, y le avisaremos si hay que hacer algo."
  opening_hours:
    description: "Cuándo abre la consulta."
    name: "nuestro horario"
    reply: "Abrimos de lunes a viernes, de ocho a seis."
  directions:
    description: "Dónde está la consulta, cómo llegar y dónde aparcar."
    name: "cómo llegar"
    reply: "Estamos junto a la estación de tren, y puede aparcar detrás del edificio."
  sick_note:
    description: "Un parte de baja o un justificante para el trabajo o el colegio."
    name: "un justificante médico"
    reply: "Puede pedir un justificante en nuestra web. Es posible que antes tenga que verle un médico."
  register:
    description: "Darse de alta como paciente."
    name: "darse de alta como paciente"
    reply: "Aceptamos pacientes nuevos. Rellene el formulario en nuestra web o en recepción."
prompts:
  closed: "Lo siento, a esta hora no hay nadie. Si es una emergencia, llame ahora al número de emergencias. Si no, vuelva a llamar en nuestro horario. Adiós."
  no_agent: "Lo siento, no puedo pasarle con nadie. Si es una emergencia, llame ahora al número de emergencias. Adiós."
  busy: "Lo siento, nadie ha podido atenderle. Si es una emergencia, llame ahora al número de emergencias. Si no, inténtelo más tarde. Adiós."
  trouble: "Lo siento, ahora no podemos atender su llamada. Si es una emergencia, llame ahora al número de emergencias."
  message_offer: "Lo siento, ahora nadie puede atenderle. Si es una emergencia, llame ya al número de emergencias. Si no, ¿quiere dejar un mensaje?"
