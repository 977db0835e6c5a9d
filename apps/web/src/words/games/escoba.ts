import { phrases } from "..";

export const escoba = phrases({
  target: ["To win", "Para ganar"],
  stock: ["Stock", "Mazo"],
  table: ["Cards on the table", "Cartas de la mesa"],
  sweep: ["Sweep!", "¡Escoba!"],
  makeFifteen: ["Make 15, or lay a card down", "Suma 15 o deja una carta"],
  chooseTaken: ["Touch the cards to take", "Toca las cartas que recoges"],
  chooseOwn: ["Now touch a card of yours", "Ahora toca una carta tuya"],
  sum: ["{sum} of 15", "{sum} de 15"],
  pile: [
    "Taken: {cards, plural, one {# card} other {# cards}}, {golds, plural, one {# gold} other {# golds}}, {sevens, plural, one {# seven} other {# sevens}}{best, select, true {, with the 7 of golds} other {}}. {sweeps, plural, one {# sweep} other {# sweeps}}.",
    "Lleva {cards, plural, one {# carta} other {# cartas}}, {golds, plural, one {# oro} other {# oros}} y {sevens, plural, one {# siete} other {# sietes}}{best, select, true {, con el 7 de oros} other {}}. {sweeps, plural, one {# escoba} other {# escobas}}.",
  ],
  why: [
    "Whoever leads alone after a deal, with {target} or more, wins.",
    "Gana quien acaba una mano en cabeza, en solitario, con {target} o más.",
  ],
});
