import { phrases } from ".";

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
  swap: ["Swap the seven for {card}", "Cambiar el siete por {card}"],
  swapShort: ["Swap the seven", "Cambiar el siete"],
  declare: ["Declare {points} in {suit}", "Cantar {points} en {suit}"],
  declared: ["{points} in {suit}", "{points} en {suit}"],
  declareTute: ["Declare tute", "Cantar tute"],
  strict: ["Follow suit", "Arrastre"],
  mostPoints: ["The most card points, out of 120, win.", "Gana quien suma más tantos, de 120."],
  reached: ["The first pair to {target} wins.", "Gana la primera pareja que llega a {target}."],
  wonByTute: ["A tute wins the match at once.", "Un tute gana la partida en el acto."],
});
