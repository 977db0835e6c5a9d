import { phrases } from "..";

export const boards = phrases({
  period: ["Period", "Periodo"],
  day: ["Today", "Hoy"],
  week: ["Week", "Semana"],
  all: ["All time", "Siempre"],
  rating: ["Rating", "Nivel"],
  rank: ["Rank", "Puesto"],
  player: ["Player", "Jugador"],
  wins: ["Wins", "Victorias"],
  bestScore: ["Best score", "Mejor marca"],
  empty: ["Nobody is on this board yet.", "Aún no hay nadie en esta clasificación."],
  ownRank: [
    "Your rank: {rank, number} of {players, number}",
    "Tu puesto: {rank, number} de {players, number}",
  ],
  notOnIt: ["You are not on this board yet.", "Aún no estás en esta clasificación."],
  whatCounts: ["Only public matches with no bots count.", "Solo cuentan las partidas públicas sin bots."],
  whenRated: [
    "A rating is shown after 10 public matches with no bots.",
    "El nivel se muestra tras 10 partidas públicas sin bots.",
  ],
  ends: ["It starts afresh on {time}.", "Vuelve a empezar el {time}."],
  rebuilding: [
    "This board is being rebuilt, and is not yet whole.",
    "Esta clasificación se está rehaciendo, y aún no está completa.",
  ],
  play: ["Play {game}", "Jugar: {game}"],
});
