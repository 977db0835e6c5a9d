import { phrases } from "..";

/** A `prize` is a `BingoPrize`. */
export const bingo = phrases({
  card: ["Card {card}", "Cartón {card}"],
  marked: ["{number}, marked", "{number}, tachado"],
  free: ["Free square", "Casilla libre"],
  lacking: [
    "{lacking, plural, =0 {Got it!} other {# to go}}",
    "{lacking, plural, =0 {¡Lo tienes!} one {Falta #} other {Faltan #}}",
  ],
  eyesDown: ["Eyes down! The first ball is coming.", "¡Atención! Va a salir la primera bola."],
  lastBalls: ["Last balls", "Últimas bolas"],
  call: ["Ball {call}/{balls}", "Bola {call}/{balls}"],
  onCall: ["ball {call}", "bola {call}"],
  jackpotUntil: ["Jackpot to ball {call}", "Bote hasta la {call}"],
  called: [
    "{count, plural, =0 {No number has been called.} other {Called: {numbers}}}",
    "{count, plural, =0 {No ha salido ningún número.} other {Han salido: {numbers}}}",
  ],
  board: ["All numbers", "Panel"],
  auto: ["Mark for me", "Tachar por mí"],
  prizes: ["Prizes", "Premios"],
  prize: [
    "{prize, select, 1 {Line} 2 {Double line} other {Bingo}}",
    "{prize, select, 1 {Línea} 2 {Doble línea} other {Bingo}}",
  ],
  inPlay: ["In play", "En juego"],
  later: ["To come", "Después"],
  several: [
    "{isOwn, select, true {{count, plural, offset:1 other {You and # more}}} other {{count} players}}",
    "{isOwn, select, true {{count, plural, offset:1 other {Tú y # más}}} other {{count} jugadores}}",
  ],
  nearest: ["Nearest to the prize", "Más cerca del premio"],
  players: ["{count} players", "{count} jugadores"],
  toGo: ["To go:", "Faltan:"],
  why: [
    "The first full card wins. A score is how many numbers were left.",
    "Gana el primer cartón completo. Los puntos son los números que faltaban.",
  ],
});
