import { phrases } from "..";

export const solitaire = phrases({
  home: ["Home", "En las bases"],
  moves: ["Moves", "Jugadas"],
  draw: ["Draw: {count} left", "Robar: quedan {count}"],
  turnOver: ["Turn the waste over", "Dar la vuelta a los descartes"],
  waste: ["Waste", "Descartes"],
  column: ["Column {number}", "Columna {number}"],
  foundation: ["Foundation of {suit}", "Base de {suit}"],
  holds: ["{pile}: {card}", "{pile}: {card}"],
  empty: ["{pile}: empty", "{pile}: sin cartas"],
  faceDown: ["{count} face down", "{count} boca abajo"],
  resign: ["Give up", "Rendirme"],
  resignWarning: ["The game ends here, as a loss.", "La partida acaba aquí, y cuenta como perdida."],
  finish: ["Finish", "Terminar"],
  won: ["All 52 cards are home, in {moves} moves.", "Las 52 cartas están en sus bases, en {moves} jugadas."],
  resigned: ["The game was given up.", "La partida se ha abandonado."],
  blocked: ["No card can move any more.", "Ya no se puede mover ninguna carta."],
  moveLimit: ["The moves ran out.", "Se han agotado las jugadas."],
  late: ["Time ran out.", "Se ha agotado el tiempo."],
  score: ["The score is the cards that are home.", "Los puntos son las cartas que hay en las bases."],
});
