import { phrases } from "..";

export const figures = phrases({
  players: ["Players", "Jugadores"],
  matches: ["Matches", "Partidas"],
  stakes: ["Stakes", "Apuestas"],
  prizes: ["Prizes", "Premios"],
  forfeits: ["Forfeits", "Premios cedidos"],
  toPools: ["To pools", "A botes"],
  rake: ["Rake", "Comisión"],
  houseResult: ["House's result", "Resultado de la casa"],
  issued: ["Coins issued", "Monedas emitidas"],
  owedToPools: ["Owed to pools", "Debido a botes"],
  total: ["in all", "en total"],
  peak: ["on the busiest day", "el día de más afluencia"],
  last: ["on the last day", "el último día"],
  chart: [
    "{measure} by day, between {low, number} and {high, number}. The table by day has each value.",
    "{measure} por día, entre {low, number} y {high, number}. La tabla por día tiene cada valor.",
  ],
  catchingUp: [
    "Earlier play is still being counted, so these totals are not yet whole.",
    "Aún se están contando partidas anteriores, así que estos totales no están completos.",
  ],
  day: ["Day (UTC)", "Día (UTC)"],
  byDay: ["By day", "Por día"],
  aboutDays: [
    "The house's result is its rake and banked games, less what it paid into pools, prizes, rewards and refunds. Coins issued are grants and credits, less debits.",
    "El resultado de la casa es su comisión y sus juegos con banca, menos lo que puso en botes, premios, recompensas y reembolsos. Las monedas emitidas son regalos y abonos, menos descuentos.",
  ],
  aboutGame: [
    "Stakes are prizes, forfeits, what went to pools and the house's result, which includes the rake.",
    "Las apuestas son la suma de premios, premios cedidos, lo que fue a botes y el resultado de la casa, que incluye la comisión.",
  ],
  byGame: ["By game", "Por juego"],
  aboutGames: [
    "Players are those of each game's busiest day. The CSV has a line for each day and game.",
    "Los jugadores son los del día de más afluencia de cada juego. El CSV tiene una línea por día y juego.",
  ],
  noPlay: ["Nothing was played on these days.", "No se jugó nada estos días."],
  winners: ["Biggest winners", "Mayores ganadores"],
  aboutWinners: [
    "At tables: prizes and jackpots, less stakes. Tournaments, grants and refunds are left out.",
    "En las mesas: premios y botes, menos apuestas. No cuentan torneos, regalos ni reembolsos.",
  ],
  period: ["Period", "Periodo"],
  noWinners: ["Nobody has won more than they lost.", "Nadie ha ganado más de lo que ha perdido."],
  csv: ["Download CSV", "Descargar CSV"],
});
