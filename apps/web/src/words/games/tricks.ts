import { phrases } from "..";

export const tricks = phrases({
  trumps: ["Trumps", "Triunfo"],
  target: ["To win", "Para ganar"],
  deal: ["Deal", "Mano"],
  trick: ["Trick", "Baza"],
  tricks: [
    "{count, plural, one {# trick} other {# tricks}}",
    "{count, plural, one {# baza} other {# bazas}}",
  ],
  stock: ["Stock: {count}", "Mazo: {count}"],
  faceUp: ["Face up: {card}", "A la vista: {card}"],
  swap: ["Swap the seven for {card}", "Cambiar el siete por {card}"],
  swapShort: ["Swap the seven", "Cambiar el siete"],
  declare: ["Declare {points}", "Cantar {points}"],
  inSuit: ["in {suit}", "en {suit}"],
  declared: ["{points} in {suit}", "{points} en {suit}"],
  declareTute: ["Declare tute", "Cantar tute"],
  strict: ["Follow suit", "Arrastre"],
  mostPoints: ["The most card points, out of 120, win.", "Gana quien suma más tantos, de 120."],
  reached: ["The first pair to {target} wins.", "Gana la primera pareja que llega a {target}."],
  points: [
    "{count, plural, one {# point} other {# points}}",
    "{count, plural, one {# punto} other {# puntos}}",
  ],
  soFar: ["Took {count}", "Lleva {count}"],
  wonByTute: ["A tute wins the match at once.", "Un tute gana la partida en el acto."],
});

export const belote = phrases({
  offered: ["Take {suit} as trumps?", "¿Tomar con triunfo de {suit}?"],
  another: ["Another suit as trumps?", "¿Otro palo como triunfo?"],
  takeCard: ["Take {card}", "Tomar {card}"],
  takeSuit: ["Take in {suit}", "Tomar en {suit}"],
  take: ["Take", "Tomo"],
  pass: ["Pass", "Paso"],
  passed: [
    "{round, select, 1 {Passed} other {Passed twice}}",
    "{round, select, 1 {Pasa} other {Pasa otra vez}}",
  ],
  taker: ["Taker", "Tomador"],
  announce: ["Announce", "Cantar"],
  announced: ["Showed {points}", "Cantó {points}"],
  belote: ["Belote", "Belote"],
  held: ["Held over", "En litigio"],
});

export const hearts = phrases({
  limit: ["Ends at", "Acaba a"],
  hearts: ["Hearts", "Corazones"],
  broken: [
    "{broken, select, true {Broken} other {Unbroken}}",
    "{broken, select, true {Abiertos} other {Sin abrir}}",
  ],
  choose: [
    "Choose three cards to pass {way, select, left {to the left} right {to the right} other {across}}",
    "Elige tres cartas para pasar {way, select, left {a la izquierda} right {a la derecha} other {al frente}}",
  ],
  passing: [
    "Three cards go {way, select, left {to the left} right {to the right} other {across}}",
    "Se pasan tres cartas {way, select, left {a la izquierda} right {a la derecha} other {al frente}}",
  ],
  pass: ["Pass {count} of 3", "Pasar {count} de 3"],
  passAll: ["Pass these cards", "Pasar estas cartas"],
  ready: ["Ready", "Listo"],
  choosing: ["Choosing", "Eligiendo"],
  received: ["You got", "Recibes"],
  why: [
    "The match ends when someone reaches {limit}, and the lowest score wins.",
    "La partida acaba cuando alguien llega a {limit}, y gana quien menos puntos tiene.",
  ],
});

export const spades = phrases({
  howMany: ["How many tricks?", "¿Cuántas bazas?"],
  bidding: ["Bidding", "Se piden bazas"],
  bid: ["Bid", "Pedir"],
  nil: ["Nil", "Nulo"],
  progress: ["{won} of {bid}", "{won} de {bid}"],
  bags: ["{count, plural, one {# bag} other {# bags}}", "{count} de más"],
});
