import { phrases } from "..";

export const cup = phrases({
  terms: ["Terms", "Condiciones"],
  knockoutRule: [
    "One {inPairs, select, true {pair} other {player}} goes on from each table of {seats}. When your match is called, you have {seconds} seconds to come.",
    "De cada mesa de {seats} pasa {inPairs, select, true {una pareja} other {un jugador}}. Cuando te llamen, tienes {seconds} segundos para acudir.",
  ],
  arenaRule: [
    "For {minutes, plural, one {# minute} other {# minutes}}, play as many matches as you like, at tables of {seats}. A win scores 2 points, and a shared one 1.",
    "Durante {minutes, plural, one {# minuto} other {# minutos}}, juega las partidas que quieras, en mesas de {seats}. Ganar da 2 puntos, y empatar, 1.",
  ],
  fewest: [
    "With fewer than {count} entrants it is called off, and entries come back.",
    "Con menos de {count} inscritos se cancela, y se devuelve la inscripción.",
  ],
  linkedOnly: [
    "Only players who have linked an account may enter.",
    "Solo pueden inscribirse quienes han vinculado una cuenta.",
  ],
  place: ["Place {place}", "{place}.º puesto"],
  growing: [
    "They grow with each entry, less the house's {percent, number}%.",
    "Crecen con cada inscripción, menos el {percent, number} % de la casa.",
  ],
  pairsSplit: ["A pair splits its prize.", "Cada pareja se reparte su premio."],
  refunded: ["Every entry has been refunded.", "Se han devuelto todas las inscripciones."],

  enterFree: ["Enter for free", "Inscribirme gratis"],
  enterFor: ["Enter for {entry, number} coins", "Inscribirme por {entry, number} monedas"],
  closed: ["Entries are closed.", "La inscripción está cerrada."],
  withdraw: ["Withdraw", "Retirarme"],
  youAreIn: [
    "You are in. Keep this page open, and you will be seated when your match is called.",
    "Estás dentro. Deja esta página abierta, y te sentaremos cuando te toque jugar.",
  ],
  yourPartner: ["You have named {name} as your partner.", "Has elegido a {name} como pareja."],
  called: ["Your match is called. You have {time} to come.", "Te toca jugar. Tienes {time} para acudir."],
  takeSeat: ["Take your seat", "Sentarme"],
  resting: ["You are resting. Your points stay.", "Estás descansando. Conservas tus puntos."],
  playOn: ["Play on", "Seguir jugando"],
  playing: ["Your match is in play.", "Tu partida está en juego."],
  out: ["You are out of this tournament.", "Has quedado fuera de este torneo."],
  unranked: ["You finished with no rank.", "Has terminado sin puesto."],
  ownRank: [
    "You are in place {rank}, with {points, plural, one {# point} other {# points}}.",
    "Vas en el puesto {rank}, con {points, plural, one {# punto} other {# puntos}}.",
  ],
  finalRank: [
    "{rank, plural, =1 {You came first!} other {You finished in place #.}}",
    "{rank, plural, =1 {¡Has quedado en primer lugar!} other {Has quedado en el puesto #.}}",
  ],
  ownPrize: [
    "{isShared, select, true {Your pair wins} other {You win}} {prize, number} coins.",
    "{isShared, select, true {Ganáis} other {Ganas}} {prize, number} monedas.",
  ],
  seeking: ["Waiting for your next match…", "Esperando tu próxima partida…"],
  stop: ["Stop playing", "Dejar de jugar"],
  forfeits: [
    "If you are not here when the call runs out, you forfeit.",
    "Si no estás cuando acabe la llamada, pierdes por incomparecencia.",
  ],

  standings: ["Standings", "Clasificación"],
  nobody: ["Nobody has entered yet.", "Aún no se ha inscrito nadie."],
  points: ["Points", "Puntos"],
  reached: ["Round", "Ronda"],
  played: ["Played", "Jugadas"],
  prize: ["Prize", "Premio"],
  knockedOut: ["Out", "Fuera"],
  bracket: ["Bracket", "Cuadro"],
  round: [
    "{left, plural, =0 {Final} =1 {Semi-finals} other {Round {round}}}",
    "{left, plural, =0 {Final} =1 {Semifinales} other {Ronda {round}}}",
  ],
  earlierRounds: ["Show the earlier rounds", "Ver las rondas anteriores"],
  undecided: ["To be decided", "Por decidir"],
  bye: ["No opponent", "Sin rival"],
  wentOn: ["Won", "Gana"],
  forfeited: ["Forfeit", "Abandono"],
  beingCalled: ["Called", "Llamando"],
  watch: ["Watch", "Ver"],
  tables: ["Tables in play", "Mesas en juego"],
});
