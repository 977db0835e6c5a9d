import { phrases } from "..";

export const draw2 = phrases({
  colour: ["Colour", "Color"],
  anyColour: ["Any", "Cualquiera"],
  next: ["Next", "Sigue"],
  direction: [
    "Play goes {reversed, select, true {anticlockwise} other {clockwise}}",
    "Se juega en sentido {reversed, select, true {antihorario} other {horario}}",
  ],
  stock: ["Draw from the stock, which has {count}", "Robar del mazo, que tiene {count}"],
  top: ["Top card", "Carta de arriba"],
  penalty: ["Penalty of {count} cards", "Castigo de {count} cartas"],
  draw: ["{count, plural, =0 {Draw} other {Draw #}}", "{count, plural, =0 {Robar} other {Robar #}}"],
  keep: ["Keep it", "Pasar"],
  last: ["Last!", "¡Última!"],
  catch: ["Catch", "Pillar a"],
  skipped: ["Skipped", "Sin turno"],
  caught: ["Caught!", "¡Pillado!"],
  drew: ["Drew {count}", "Roba {count}"],
  chooseColour: ["Choose a colour", "Elige un color"],
  why: [
    "The first to play all their cards wins. A score is the cards left in hand.",
    "Gana quien antes se queda sin cartas. Los puntos son las cartas que quedan en la mano.",
  ],
  whyStopped: [
    "The match reached its limit of turns, so the fewest cards win.",
    "La partida ha llegado a su límite de turnos, y gana quien menos cartas tiene.",
  ],
});
