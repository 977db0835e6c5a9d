import { phrases } from "..";

export const domino = phrases({
  line: ["Tiles on the table", "Fichas en la mesa"],
  tile: ["Tile {tile}", "Ficha {tile}"],
  tiles: ["{count, plural, one {# tile} other {# tiles}}", "{count, plural, one {# ficha} other {# fichas}}"],
  left: ["Left end: {pips}", "Extremo izquierdo: {pips}"],
  right: ["Right end: {pips}", "Extremo derecho: {pips}"],
  ends: ["Ends", "Extremos"],
  boneyard: ["Boneyard", "Pozo"],
  draw: ["Draw from the boneyard: {count} left", "Robar del pozo: quedan {count}"],
  drawShort: ["Draw", "Robar"],
  noDrawing: ["No drawing", "Sin robar"],
  passed: ["Passed", "Pasa"],
  whichEnd: ["Touch an end", "Toca un extremo"],
  mustOpen: ["Open with the lit tile", "Sal con la ficha iluminada"],
  playedOut: ["The first to play their last tile wins.", "Gana quien pone antes su última ficha."],
  blocked: ["Nobody could play, so the fewest pips win.", "Hubo cierre: gana quien tiene menos tantos."],
});
