import { phrases } from "..";

export const account = phrases({
  identity: ["Name and picture", "Nombre e imagen"],
  name: ["Your name", "Tu nombre"],
  save: ["Save", "Guardar"],
  nameSaved: ["Your name is saved.", "Nombre guardado."],
  picture: ["Your picture", "Tu imagen"],
  initial: ["Initial", "Inicial"],
  cat: ["Cat", "Gato"],
  owl: ["Owl", "Búho"],
  fox: ["Fox", "Zorro"],
  fish: ["Fish", "Pez"],
  horse: ["Horse", "Caballo"],
  crown: ["Crown", "Corona"],
  cup: ["Cup", "Copa"],
  heart: ["Heart", "Corazón"],
  spade: ["Spade", "Pica"],
  die: ["Die", "Dado"],
  moon: ["Moon", "Luna"],

  settings: ["Settings", "Ajustes"],
  language: ["Language", "Idioma"],
  automatic: ["Automatic", "Automático"],
  sound: ["Sound", "Sonido"],
  on: ["On", "Activado"],
  off: ["Off", "Desactivado"],
  pace: ["Pace", "Ritmo"],
  calm: ["Calm", "Tranquilo"],
  quick: ["Quick", "Rápido"],
  paceMeans: [
    "At a calm pace, each move waits until you have had time to see the one before.",
    "A ritmo tranquilo, cada jugada espera a que hayas podido ver la anterior.",
  ],

  limits: ["Your limits", "Tus límites"],
  limitsMean: [
    "A limit counts the last 24 hours. Lowering one holds at once. Raising or removing it takes 24 hours.",
    "Un límite cuenta las últimas 24 horas. Bajarlo vale al momento. Subirlo o quitarlo tarda 24 horas.",
  ],
  stakeLimit: ["Most to stake in a day", "Máximo que apostar al día"],
  lossLimit: ["Most to lose in a day", "Máximo que perder al día"],
  setLimit: ["Set", "Fijar"],
  removeLimit: ["Remove", "Quitar"],
  noLimit: ["No limit.", "Sin límite."],
  limitIs: [
    "Your limit is {coins, number}, with {left, number} left.",
    "Tu límite es de {coins, number}, y te {left, plural, one {queda #} other {quedan #}}.",
  ],
  limitRises: ["It becomes {coins, number} on {when}.", "Pasará a {coins, number} el {when}."],
  limitEnds: ["It ends on {when}.", "Termina el {when}."],
  exclusion: ["Take a break", "Tómate un descanso"],
  exclusionMeans: [
    "While you are excluded you can neither stake coins nor collect them. Free tables stay open.",
    "Mientras dure la exclusión no podrás apostar ni recoger monedas. Las mesas sin apuesta siguen abiertas.",
  ],
  exclusionLength: ["For how long", "Durante cuánto tiempo"],
  days: [
    "{count, plural, one {# day} =365 {1 year} =1825 {5 years} other {# days}}",
    "{count, plural, one {# día} =365 {1 año} =1825 {5 años} other {# días}}",
  ],
  exclude: ["Exclude me", "Excluirme"],
  excludeWarning: [
    "You will not be able to play for coins until {when}. Nobody can cut that short, not even the operator.",
    "No podrás jugar con monedas hasta el {when}. Nadie puede acortar el plazo, ni siquiera el operador.",
  ],
  excluded: ["You are excluded until {when}.", "Tu exclusión dura hasta el {when}."],

  keptAway: ["Blocked and muted players", "Jugadores bloqueados y silenciados"],
  nobodyKeptAway: ["You have not blocked or muted anyone.", "No has bloqueado ni silenciado a nadie."],

  data: ["Your data", "Tus datos"],
  download: ["Download my data", "Descargar mis datos"],
  dataFile: ["my-data.json", "mis-datos.json"],
  delete: ["Delete my account", "Eliminar mi cuenta"],
  deleteMeans: [
    "You lose your coins for good, and your name, friends and messages are erased. This cannot be undone.",
    "Pierdes tus monedas para siempre, y se borran tu nombre, tus amigos y tus mensajes. No se puede deshacer.",
  ],
  deleteLeaves: [
    "The records of your matches, coins and limits stay under your player id, as does any open report.",
    "El registro de tus partidas, monedas y límites se conserva con tu identificador, igual que las denuncias abiertas.",
  ],
});
