import { phrases } from "..";

/** A game's page, and the wait for its table. */
export const queuing = phrases({
  playBots: ["Play the bots", "Jugar contra los bots"],
  playAlone: ["Play", "Jugar"],
  atOnce: ["Starts at once, for no stake.", "Empieza al momento, sin apuesta."],
  reward: ["Beat them to earn {reward, number} coins.", "Si les ganas, te llevas {reward, number} monedas."],
  noMoreRewards: ["You have had all of today's rewards.", "Ya has cobrado todas las recompensas de hoy."],
  inPairs: [
    "{only, select, true {in pairs} other {four play in pairs}}",
    "{only, select, true {por parejas} other {cuatro, por parejas}}",
  ],
  anySeats: ["Any", "Da igual"],
  playPeople: ["Play people", "Jugar con gente"],
  rooms: ["Rooms", "Salas"],
  playFree: ["Play for no stake", "Jugar sin apuesta"],
  playFor: ["Play for {stake, number}", "Jugar por {stake, number}"],
  buyIn: ["Sit down with {stake, number}", "Sentarme con {stake, number}"],
  perCard: ["{stake, number} a card", "{stake, number} por cartón"],
  nobody: ["Nobody waiting", "No espera nadie"],
  cardsSold: [
    "{count, plural, one {# card} other {# cards}}",
    "{count, plural, one {# cartón} other {# cartones}}",
  ],
  startsIn: ["Starts in {time}", "Empieza en {time}"],
  jackpot: ["Jackpot {amount, number}", "Bote {amount, number}"],
  jackpotUpTo: ["Jackpot up to {amount, number}", "Bote de hasta {amount, number}"],
  streak: [
    "Your streak at tables of {seats}: {wins} of {needed}",
    "Tu racha en mesas de {seats}: {wins} de {needed}",
  ],
  streakRule: [
    "{needed} wins in a row, at one stake and size of table, win its jackpot.",
    "{needed} victorias seguidas, con la misma apuesta y tamaño de mesa, se llevan su bote.",
  ],
  callRule: [
    "A full card within {call} balls wins the jackpot.",
    "Un bingo en {call} bolas o menos se lleva el bote.",
  ],
  rake: [
    "The house keeps {percent, number}% of each pot.",
    "La casa se queda el {percent, number} % de lo apostado.",
  ],
  jackpotShare: ["Another {percent, number}% feeds the jackpot.", "Otro {percent, number} % va al bote."],
  tooFewCoins: ["Not enough coins", "Te faltan monedas"],
  fallBack: [
    "If no table for coins fills, give my stake back and seat me with bots",
    "Si no se llena la mesa con apuesta, devolvérmela y sentarme con bots",
  ],
  paused: [
    "This game is paused for now. Matches in play go on.",
    "Este juego está en pausa por ahora. Las partidas en curso siguen.",
  ],
  privateTable: ["Set up a private table", "Crear una mesa privada"],
  rules: ["How to play", "Cómo se juega"],
  leaderboard: ["Leaderboard", "Clasificación"],

  waiting: ["Waiting for a table", "Esperando mesa"],
  notWaiting: ["You are not waiting for a table.", "No estás esperando mesa."],
  asking: ["Asking for a seat…", "Pidiendo sitio…"],
  forPlayers: ["Waiting for other players…", "Esperando a otros jugadores…"],
  found: ["Your table is ready. Everyone is sitting down…", "Tu mesa está lista. Se están sentando todos…"],
  inQueue: [
    "{count, plural, one {Nobody else is} other {# players are}} waiting at this stake.",
    "{count, plural, one {Nadie más espera} other {# jugadores esperan}} con esta apuesta.",
  ],
  waited: ["You have waited {time}", "Llevas {time} esperando"],
  stakeHeld: ["If you cancel, your stake comes back.", "Si cancelas, recuperas tu apuesta."],
  botsInstead: ["Play the bots instead", "Mejor contra los bots"],
});
