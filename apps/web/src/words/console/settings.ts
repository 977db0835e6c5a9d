import { phrases } from "..";

export const settings = phrases({
  about: [
    "These change at once, on every replica, with no restart. The others are in the server's settings file.",
    "Estos cambian al momento, en todas las réplicas, sin reiniciar. Los demás están en el archivo de ajustes del servidor.",
  ],
  for: ["Settings for", "Ajustes de"],
  setting: ["Setting", "Ajuste"],
  value: ["In force", "En vigor"],
  changed: ["Changed", "Cambiado"],
  none: ["There is no such game.", "Ese juego no existe."],
  exceptions: ["Games with terms of their own", "Juegos con condiciones propias"],
  noExceptions: [
    "None has any. Choose a game above to give it some.",
    "Ninguno las tiene. Elige un juego arriba para dárselas.",
  ],
  asForAll: ["{value} (as for all games)", "{value} (como en todos)"],
  notOwn: ["As for all games", "Como en todos los juegos"],
  startedWith: ["Started with {value}", "Arrancó con {value}"],
  isNow: ["Now: {value}.", "Ahora: {value}."],
  reset: ["Reset", "Restablecer"],
  resetSays: [
    "It goes back to what the server was started with: {value}.",
    "Vuelve al valor con el que arrancó el servidor: {value}.",
  ],
  effect: ["The change holds at once.", "El cambio rige al momento."],
  lobbyEffect: [
    "Matches in play keep their terms. Whoever waits for a game or stake that is no longer offered is refunded.",
    "Las partidas en juego conservan sus condiciones. Quien espere un juego o una apuesta que deje de ofrecerse recupera sus monedas.",
  ],
});

/** By the last part of a setting's name. One that is missing goes by its name, and the server's description. */
export const settingNames = phrases({
  offered: ["Offered", "Se ofrece"],
  stakes: ["Stakes", "Apuestas"],
  rake: ["Rake", "Comisión"],
  share: ["Jackpot share", "Parte del bote"],
  starting_grant: ["Welcome coins", "Monedas de bienvenida"],
  daily_grant: ["Daily coins", "Monedas diarias"],
  reward: ["Reward", "Recompensa"],
  rewards_per_day: ["Rewards in a day", "Recompensas al día"],
  top_up: ["Top-up", "Recarga"],
  broke_below: ["Broke below", "Umbral de la recarga"],
  top_up_hours: ["Hours between top-ups", "Horas entre recargas"],
});

export const settingMeanings = phrases<keyof typeof settingNames>({
  offered: [
    "Whether players are shown the game, and can play it.",
    "Si los jugadores ven el juego y pueden jugarlo.",
  ],
  stakes: [
    "What public tables are played for. 0 is play for nothing.",
    "Lo que se juega en las mesas públicas. 0 es jugar gratis.",
  ],
  rake: ["The house's part of each pot.", "La parte de lo apostado que se queda la casa."],
  share: [
    "The part of each pot that goes to its game's jackpot, if it has one.",
    "La parte de lo apostado que va al bote del juego, si lo tiene.",
  ],
  starting_grant: ["What a new player is given.", "Lo que recibe un jugador nuevo."],
  daily_grant: [
    "What a player may collect once a day. 0 turns it off.",
    "Lo que un jugador puede recoger una vez al día. 0 lo desactiva.",
  ],
  reward: [
    "What the house pays a player who beats the bots alone.",
    "Lo que paga la casa a quien gana en solitario a los bots.",
  ],
  rewards_per_day: [
    "The most that one player's rewards come to in a day.",
    "El máximo de recompensas de un jugador en un día.",
  ],
  top_up: [
    "What a player who is broke is brought back up to. 0 turns it off.",
    "Hasta cuánto se repone a un jugador sin monedas. 0 lo desactiva.",
  ],
  broke_below: [
    "A player with fewer coins than this can have a top-up.",
    "Con menos monedas que estas, un jugador puede recargar.",
  ],
  top_up_hours: [
    "How long after one top-up a player may have the next.",
    "Cuánto debe esperar un jugador entre dos recargas.",
  ],
});
