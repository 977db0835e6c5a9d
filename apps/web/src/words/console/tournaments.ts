import { phrases } from "..";

export const holding = phrases({
  current: ["Open and in play", "Abiertos y en juego"],
  noneCurrent: ["No tournament is open or in play.", "No hay torneos abiertos ni en juego."],
  open: ["Taking entries", "Inscripción abierta"],
  starts: ["Starts", "Empieza"],
  whenFull: ["When full", "Al llenarse"],
  split: ["Split", "Reparto"],
  rank: ["Rank", "Puesto"],
  prize: ["Prize", "Premio"],
  nobody: ["Nobody has entered.", "No se ha inscrito nadie."],
  create: ["Create tournament", "Crear torneo"],
  createSays: [
    "It opens for entries now. Its terms cannot be changed afterwards, but it can be called off.",
    "La inscripción se abre ahora. Sus condiciones no se pueden cambiar después, pero se puede cancelar.",
  ],
  callOff: ["Call off", "Cancelar"],
  callOffSays: [
    "Every entry is refunded, and no prize is paid. Matches in play go on, and count for nothing. This cannot be undone.",
    "Se devuelven todas las inscripciones y no se paga ningún premio. Las partidas en juego siguen, pero no cuentan. No se puede deshacer.",
  ],
  schedules: ["Schedules", "Series"],
  noSchedules: ["No tournament repeats.", "Ningún torneo se repite."],
  schedule: ["Create schedule", "Crear serie"],
  scheduleSays: [
    "A tournament on these terms opens now, and another whenever the last has begun, until you stop the schedule.",
    "Se abre ahora un torneo con estas condiciones, y otro cada vez que empiece el anterior, hasta que detengas la serie.",
  ],
  repeats: ["Repeats", "Se repite"],
  every: [
    "{minutes, plural, =0 {As each fills} =1 {Every minute} =60 {Every hour} =1440 {Every day} =10080 {Every week} other {Every # minutes}}",
    "{minutes, plural, =0 {Al llenarse cada uno} =1 {Cada minuto} =60 {Cada hora} =1440 {Cada día} =10080 {Cada semana} other {Cada # minutos}}",
  ],
  everyMinutes: ["Minutes between starts", "Minutos entre inicios"],
  everyHint: [
    "Needed with a time to start. A day is 1440.",
    "Necesario si hay hora de inicio. Un día son 1440.",
  ],
  stop: ["Stop", "Detener"],
  stopSays: [
    "No more of its tournaments are opened. Those that it has opened go on.",
    "No se abrirán más torneos de la serie. Los ya abiertos siguen.",
  ],
  kind: ["Kind", "Tipo"],
  seatsHint: ["At each table. By default, the fewest.", "En cada mesa. Por defecto, los mínimos."],
  startsHint: [
    "In {zone}. Without it, a knockout starts when full.",
    "En {zone}. Sin ella, una eliminatoria empieza al llenarse.",
  ],
  minutes: ["Minutes that it runs", "Minutos que dura"],
  who: ["Who may enter", "Quién puede inscribirse"],
  anyone: ["Anyone", "Cualquiera"],
  linkedOnly: ["Linked accounts only", "Solo cuentas vinculadas"],
  fewest: ["Fewest entrants", "Mínimo de inscritos"],
  fewestHint: ["With fewer it is called off.", "Con menos, se cancela."],
  most: ["Most entrants", "Máximo de inscritos"],
  mostHint: [
    "A knockout needs this, or a time to start.",
    "Una eliminatoria necesita esto, o una hora de inicio.",
  ],
  added: ["Added by the house", "Añade la casa"],
  rakeHint: ["By default, the game's.", "Por defecto, la del juego."],
  prizesHint: [
    "Such as 50, 30, 20. By default the winner takes all.",
    "Por ejemplo: 50, 30, 20. Por defecto, todo para el primero.",
  ],
});
