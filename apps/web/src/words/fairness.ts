import { phrases } from ".";

export const fairness = phrases({
  title: ["Was it fair?", "¿Fue limpia?"],
  proved: ["This device has checked that:", "Este dispositivo ha comprobado que:"],
  secretKept: [
    "The server fixed its secret for the shuffle before the match began, and did not change it.",
    "El servidor fijó su secreto para barajar antes de empezar la partida, y no lo cambió.",
  ],
  secretLogged: [
    "The secret for the shuffle is the one that the record of the match begins by promising.",
    "El secreto para barajar es el que promete el registro de la partida al empezar.",
  ],
  ownSeed: [
    "A random number from this device went into the shuffle, so the server could not choose it alone.",
    "Un número al azar de este dispositivo entró en el barajado, así que el servidor no pudo elegirlo a solas.",
  ],
  receipts: [
    "The record agrees with the result that you saw, and with the {count, number} receipts that you were given as you played.",
    "El registro coincide con el resultado que viste, y con los {count, number} recibos que recibiste al jugar.",
  ],
  chain: [
    "None of the record's {count, number} entries has been changed, added or removed since it was signed.",
    "Ninguna de las {count, number} entradas del registro se ha cambiado, añadido ni quitado desde que se firmó.",
  ],
  seal: [
    "The signature is by a key that this server gives as the operator's.",
    "La firma es de una clave que este servidor presenta como la del operador.",
  ],
  bothLogged: [
    "The start and the end of the match are in the operator's public log, where a later change would show.",
    "El inicio y el final de la partida están en el registro público del operador, donde un cambio posterior se notaría.",
  ],
  sealLogged: [
    "The match is in the operator's public log, where a later change would show.",
    "La partida está en el registro público del operador, donde un cambio posterior se notaría.",
  ],
  onlyGrown: [
    "Nothing in the public log has been changed or removed since this device last looked.",
    "Nada del registro público se ha cambiado ni quitado desde la última vez que este dispositivo lo consultó.",
  ],
  notProved: ["It has not shown:", "No ha demostrado:"],
  asking: [
    "That the match is in the public log. Asking for the proof…",
    "Que la partida esté en el registro público. Pidiendo la prueba…",
  ],
  noProof: [
    "That the match is in the public log. The server has given no proof yet.",
    "Que la partida esté en el registro público. El servidor aún no ha dado la prueba.",
  ],
  tooOld: [
    "That the match is in the public log. It was played before the log began.",
    "Que la partida esté en el registro público. Se jugó antes de que este existiera.",
  ],
  restored: [
    "That the public log has kept all it had. The server was restored from a backup between this match and the last that this device checked.",
    "Que el registro público conserve todo lo que tenía. El servidor se restauró de una copia entre esta partida y la última que comprobó este dispositivo.",
  ],
  cosigned: [
    "That everyone is shown the same public log. It is also signed by {names}: with their keys, you can check that from the saved proof.",
    "Que todos vean el mismo registro público. También lleva la firma de {names}: con sus claves puedes comprobarlo en la prueba guardada.",
  ],
  notCosigned: [
    "That everyone is shown the same public log. No outside witness has signed it yet.",
    "Que todos vean el mismo registro público. Aún no lo ha firmado ningún testigo externo.",
  ],
  notSeen: [
    "That the record is what you saw. Only the device that saw the match end can tell.",
    "Que el registro sea lo que viste. Solo puede saberlo el dispositivo que vio terminar la partida.",
  ],
  noSeed: [
    "That you had a part in the shuffle. This device did not start the match.",
    "Que participaras en el barajado. Este dispositivo no empezó la partida.",
  ],
  rules: [
    "That the deal followed from the shuffle, or that the rules were kept. Tapete's audit checks those from the record.",
    "Que el reparto saliera de ese barajado, ni que se cumplieran las reglas. Eso lo comprueba la auditoría de Tapete con el registro.",
  ],
  peeking: [
    "That nobody at the operator saw the cards, or that other players did not help each other.",
    "Que nadie del operador viera las cartas, ni que otros jugadores no se ayudaran.",
  ],
  failed: [
    "The record of this match does not pass the check. Save it, and tell the operator.",
    "El registro de esta partida no supera la comprobación. Guárdalo y avisa al operador.",
  ],
  logFailed: [
    "The operator's public log does not pass the check. Save the evidence below, and show it to an auditor.",
    "El registro público del operador no supera la comprobación. Guarda las pruebas de abajo y enséñaselas a un auditor.",
  ],
  save: ["Save the record", "Guardar el registro"],
  saveProof: ["Save the proof", "Guardar la prueba"],
  saveCheckpoint: ["Save what this device saw before", "Guardar lo que este dispositivo vio antes"],
});
