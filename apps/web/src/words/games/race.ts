import { phrases } from "..";

export const race = phrases({
  roll: [
    "{dice, plural, one {Roll the die} other {Roll the dice}}",
    "{dice, plural, one {Tirar el dado} other {Tirar los dados}}",
  ],
  die: [
    "{pips, plural, =0 {Die, not yet rolled} other {Die: #{isSpent, select, true {, spent} other {}}}}",
    "{pips, plural, =0 {Dado, sin tirar} other {Dado: #{isSpent, select, true {, ya jugado} other {}}}}",
  ],
  spend: ["Move by {pips}", "Contar {pips}"],
  home: ["Home: {home}/{all}", "Meta: {home}/{all}"],
  place: [
    "{area, select, TRACK {square {square}{isSafe, select, true {, safe} other {}}} LANE {square {square} of the lane} HOME {home} other {{kind, select, horse {in the stable} other {in the yard}}}}",
    "{area, select, TRACK {casilla {square}{isSafe, select, true {, seguro} other {}}} LANE {casilla {square} del pasillo} HOME {meta} other {{kind, select, horse {en la cuadra} other {en casa}}}}",
  ],
  own: [
    "Your {kind, select, horse {horse} other {piece}} {piece}: {place}",
    "Tu {kind, select, horse {caballo} other {ficha}} {piece}: {place}",
  ],
  move: [
    "Move {kind, select, horse {horse} other {piece}} {piece}",
    "Mover {kind, select, horse {el caballo} other {la ficha}} {piece}",
  ],
  goTo: [
    "Take {kind, select, horse {horse} other {piece}} {piece} to: {place}",
    "Llevar {kind, select, horse {el caballo} other {la ficha}} {piece} a: {place}",
  ],
  touchOne: [
    "Touch a {kind, select, horse {horse} other {piece}}, or where it goes.",
    "Toca {kind, select, horse {un caballo} other {una ficha}}, o su destino.",
  ],
  touchWhere: ["Touch a die, or where the piece goes.", "Toca un dado, o el destino de la ficha."],
  doubles: [
    "{doubles, plural, one {Doubles: roll again.} other {Again! A third double costs a piece.}}",
    "{doubles, plural, one {Dobles: tira otra vez.} other {¡Otra vez! El tercer doble manda una ficha a casa.}}",
  ],
  goal: [
    "{inPairs, select, true {The first pair with eight pieces home wins.} other {The first with four {kind, select, horse {horses} other {pieces}} home wins.}}",
    "{inPairs, select, true {Gana la pareja que mete sus ocho fichas.} other {Gana quien mete sus cuatro {kind, select, horse {caballos} other {fichas}}.}}",
  ],
  furthest: ["Nobody finished, so the highest score wins.", "Nadie ha acabado: gana quien tiene más puntos."],
  scoring: ["Each square gone is a point.", "Cada casilla avanzada es un punto."],
});
