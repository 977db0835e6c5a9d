import { phrases } from "..";

export const games = phrases({
  about: [
    "The terms of each game's public tables. Its name leads to its settings.",
    "Las condiciones de las mesas públicas de cada juego. Su nombre lleva a sus ajustes.",
  ],
  offered: ["Offered", "Se ofrece"],
  notOffered: ["Not offered", "No se ofrece"],
  paused: ["Paused", "En pausa"],
  pause: ["Pause", "Pausar"],
  pauseSays: [
    "Nobody can join this game until it is resumed. Those who are waiting get their stakes back, and matches in play go on.",
    "Nadie podrá entrar en este juego hasta que se reanude. Quienes esperan recuperan sus apuestas, y las partidas en juego siguen.",
  ],
  resume: ["Resume", "Reanudar"],
  resumeSays: ["Players can join this game again.", "Los jugadores podrán volver a entrar en este juego."],
});

export const pools = phrases({
  about: [
    "Largest first. After a win the house puts in a pool's start. What passes its ceiling is kept in reserve for the next.",
    "De mayor a menor. Cuando se gana un bote, la casa pone su importe inicial. Lo que supera el tope se reserva para el siguiente.",
  ],
  none: ["There are no jackpots.", "No hay botes."],
  anySeats: ["Any", "Todos"],
  amount: ["Jackpot now", "Bote actual"],
  reserve: ["Reserve", "Reserva"],
  start: ["Start", "Inicial"],
  ceiling: ["Ceiling", "Tope"],
  named: [
    "{game} for {stake, number}{seats, plural, =0 {} other {, # seats}}",
    "{game} por {stake, number}{seats, plural, =0 {} other {, # asientos}}",
  ],
  setSays: [
    "If the pool holds less than its start, the house makes that up now, and cannot take it back. If it holds more than its ceiling, it keeps that until it is won.",
    "Si el bote tiene menos que su importe inicial, la casa lo completa ahora y no puede recuperarlo. Si supera el tope, lo conserva hasta que se gane.",
  ],
});

export const telling = phrases({
  about: ["What every player is being told.", "Lo que se está diciendo a todos los jugadores."],
  none: ["Nothing is being announced.", "No hay ningún anuncio."],
  text: ["Text", "Texto"],
  announce: ["Announce", "Anunciar"],
  announceSays: [
    "Every player is shown this text as you type it, whatever their language: now if they are online, or else when they next come.",
    "Todos los jugadores verán este texto tal cual, sea cual sea su idioma: ahora si están conectados, o si no cuando vuelvan.",
  ],
  withdraw: ["Withdraw", "Retirar"],
  withdrawSays: [
    "This leaves every player's inbox now: “{text}”",
    "Esto desaparece ahora de los avisos de todos los jugadores: «{text}»",
  ],
});

export const maintenance = phrases({
  about: [
    "In maintenance no match starts, and those in play finish. Once none is left, the servers can be stopped without interrupting anyone.",
    "En mantenimiento no empieza ninguna partida, y las que están en juego terminan. Cuando no quede ninguna, se pueden parar los servidores sin interrumpir a nadie.",
  ],
  on: ["Maintenance is on", "El mantenimiento está activo"],
  off: ["Open for play", "Abierto para jugar"],
  begin: ["Begin maintenance", "Iniciar el mantenimiento"],
  beginSays: [
    "No match of any game starts until you end it. Those who are waiting get their stakes back, tournaments wait, and matches in play finish.",
    "No empezará ninguna partida de ningún juego hasta que lo termines. Quienes esperan recuperan sus apuestas, los torneos esperan y las partidas en juego terminan.",
  ],
  end: ["End maintenance", "Terminar el mantenimiento"],
  endSays: [
    "Matches can start again, and tournaments go on.",
    "Podrán volver a empezar partidas, y los torneos continúan.",
  ],
  banner: [
    "Maintenance is on: no match can start. {count, plural, =0 {None is} one {# is still} other {# are still}} in play.",
    "En mantenimiento: no puede empezar ninguna partida. {count, plural, =0 {No queda ninguna} one {Queda #} other {Quedan #}} en juego.",
  ],
});

export const health = phrases({
  services: ["Services", "Servicios"],
  aboutServices: ["As told by one replica of each.", "Según una réplica de cada uno."],
  lobby: ["Lobby", "Salón"],
  table: ["Table", "Mesa"],
  wallet: ["Wallet", "Monedero"],
  jackpot: ["Jackpot", "Bote"],
  serving: ["Serving", "En servicio"],
  failing: ["Failing", "Falla"],
  parked: ["Parked events", "Eventos apartados"],
  aboutParked: [
    "News from one service to another that failed too often, and is no longer sent. A match may be unpaid until its event is retried.",
    "Avisos de un servicio a otro que fallaron demasiadas veces y ya no se envían. Una partida puede quedar sin pagar hasta que se reintente su evento.",
  ],
  noneParked: ["None", "Ninguno"],
  consumer: ["Sent to", "Destino"],
  error: ["Error", "Error"],
  retry: ["Retry", "Reintentar"],
  retryAll: ["Retry all", "Reintentar todos"],
  retrySays: [
    "What is parked is sent again. Nothing can be paid twice, and what still fails is parked again.",
    "Lo apartado se envía de nuevo. Nada se puede pagar dos veces, y lo que siga fallando se vuelve a apartar.",
  ],
  retried: [
    "{count, plural, one {# event is} other {# events are}} being sent again.",
    "{count, plural, one {Se reenvía # evento} other {Se reenvían # eventos}}.",
  ],
  aboutChecks: [
    "What would hurt if this server were open to the public.",
    "Lo que haría daño si este servidor estuviera abierto al público. El servidor lo explica en inglés.",
  ],
  check: ["Check", "Comprobación"],
  finding: ["Finding", "Resultado"],
  passes: ["Passes", "Bien"],
  fails: ["Fails", "Falla"],
});

export const hooks = phrases({
  about: [
    "Where the feed of ended matches, payouts and jackpots is sent. Only the server's settings can name a webhook.",
    "Adónde se envía el registro de partidas terminadas, pagos y botes. Solo los ajustes del servidor pueden añadir un webhook.",
  ],
  none: ["The settings name no webhook.", "No hay ningún webhook en los ajustes."],
  position: ["Last entry taken", "Última entrada aceptada"],
  behind: ["Still to send", "Por enviar"],
  upToDate: ["Up to date", "Al día"],
  sending: ["Sending", "Enviando"],
  failed: [
    "Failed {count, plural, one {once} other {# times}}",
    "Ha fallado {count, plural, one {una vez} other {# veces}}",
  ],
  nextTry: ["Next try: {when}", "Próximo intento: {when}"],
  resume: ["Send now", "Enviar ahora"],
  resumeSays: [
    "It is tried again now. An earlier entry sends what follows it again, and a later one skips those between.",
    "Se reintenta ahora. Con una entrada anterior se reenvía lo que la sigue, y con una posterior se saltan las intermedias.",
  ],
  after: ["Go on after entry", "Seguir tras la entrada"],
  afterHint: ["Without it, after {position}.", "Si no, tras la {position}."],
});

export const pruning = phrases({
  about: [
    "Each match's log is kept until you prune the period that it was exported in. Balances, results and later exports stay right.",
    "El registro de cada partida se guarda hasta que purgas el periodo en el que se exportó. Los saldos, los resultados y las exportaciones posteriores no cambian.",
  ],
  periods: ["Exported periods", "Periodos exportados"],
  pruned: ["Pruned", "Purgados"],
  prunable: ["Can be pruned now", "Se pueden purgar ya"],
  upTo: ["{period, plural, =0 {None} other {Up to #}}", "{period, plural, =0 {Ninguno} other {Hasta el #}}"],
  matches: ["Matches in those", "Partidas que contienen"],
  deleting: ["Pruned logs are still being deleted.", "Aún se están borrando los registros purgados."],
  /** By the numbers of `Retention.Obstacle`. */
  obstacle: [
    "Period {period} cannot be pruned yet{obstacle, plural, =1 {: it and the next must first be exported} =2 {: the last export, or the next, carries some of its matches} =3 {: a service has older events to deliver} =4 {: a service did not answer} =5 {: the upgrade is not finished} other {}}.",
    "El periodo {period} aún no se puede purgar{obstacle, plural, =1 {: antes hay que exportarlo, y también el siguiente} =2 {: la última exportación, o la próxima, arrastra partidas suyas} =3 {: un servicio tiene eventos antiguos por entregar} =4 {: un servicio no ha respondido} =5 {: la actualización no ha terminado} other {}}.",
  ],
  prune: ["Prune logs", "Purgar registros"],
  pruneSays: [
    "The logs of that period and all before it are deleted for good. Their matches can then be replayed and audited only from your exports, so check that you have those safe.",
    "Los registros de ese periodo y de todos los anteriores se borran para siempre. Sus partidas solo se podrán repetir y auditar con tus exportaciones, así que comprueba que las tienes a salvo.",
  ],
  through: ["Last period to prune", "Último periodo que purgar"],
  atMost: ["{prunableThrough} at most", "Como mucho, el {prunableThrough}"],
});
