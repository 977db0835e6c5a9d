import { phrases } from "..";

export const menu = phrases({
  console: ["Console", "Consola"],
  menu: ["Menu", "Menú"],
  overview: ["Overview", "Resumen"],
  players: ["Players", "Jugadores"],
  matches: ["Matches", "Partidas"],
  figures: ["Figures", "Cifras"],
  changes: ["Changes", "Cambios"],
  cheating: ["Cheating", "Trampas"],
  reports: ["Reports", "Denuncias"],
  pairs: ["Pairs", "Parejas"],
  running: ["Running it", "Gestión"],
  settings: ["Settings", "Ajustes"],
  games: ["Games", "Juegos"],
  pools: ["Jackpot pools", "Botes"],
  tournaments: ["Tournaments", "Torneos"],
  announcements: ["Announcements", "Anuncios"],
  health: ["Health", "Salud"],
  maintenance: ["Maintenance", "Mantenimiento"],
  checks: ["Launch checks", "Comprobaciones"],
  webhooks: ["Webhooks", "Webhooks"],
  retention: ["Retention", "Conservación"],
  staff: ["Staff", "Personal"],
});

export const entrance = phrases({
  title: ["Sign in to the console", "Entra en la consola"],
  askForLink: [
    "Ask your operator for a link, which signs you in once. They make it with this command:",
    "Pide a tu operador un enlace, que sirve para entrar una vez. Se crea con esta orden:",
  ],
  token: ["Or paste a token", "O pega un token"],
  signIn: ["Sign in", "Entrar"],
  signOut: ["Sign out", "Salir"],
  spentLink: [
    "That link has been used already, or has expired. If it was not you who used it, tell your operator.",
    "Ese enlace ya se ha usado o ha caducado. Si no lo usaste tú, avisa a tu operador.",
  ],
  stillSignedIn: [
    "That link has been used already, or has expired. You are still signed in as before.",
    "Ese enlace ya se ha usado o ha caducado. Sigues con la sesión de antes.",
  ],
  expired: ["Your token has expired.", "Tu token ha caducado."],
  invalid: [
    "That token has been revoked, or is not one of this server's.",
    "Ese token se ha revocado, o no es de este servidor.",
  ],
  wrongRole: [
    "That token is not for the console, which takes those of operators, support and auditors.",
    "Ese token no vale para la consola, que admite los de operadores, soporte y auditores.",
  ],
  signedOut: ["You have signed out.", "Has cerrado la sesión."],
  notRevoked: [
    "The server could not be told, so your token still works. An operator can revoke it.",
    "No se ha podido avisar al servidor, así que tu token sigue valiendo. Un operador puede revocarlo.",
  ],
  role: [
    "{role, select, operator {Operator} support {Support} back_end {Back end} auditor {Auditor} other {{role}}}",
    "{role, select, operator {Operador} support {Soporte} back_end {Back end} auditor {Auditor} other {{role}}}",
  ],
  notAllowed: ["This page is not for your role", "Esta página no es para tu rol"],
  askOperator: ["Ask an operator for what you need from it.", "Pide a un operador lo que necesites de ella."],
});

export const overview = phrases({
  now: ["Now", "Ahora"],
  today: ["Today (UTC)", "Hoy (UTC)"],
  liveMatches: ["Matches in play", "Partidas en juego"],
  waiting: ["Players waiting", "Jugadores en espera"],
  paused: ["Paused: {games}", "En pausa: {games}"],
  webhookFails: ["The webhook {name} is failing.", "El webhook {name} está fallando."],
  more: ["Details", "Detalles"],
  housePays: [
    "The house's result counts all that it pays: each jackpot's starting coins, wins against the bank, added prizes, rewards and refunds.",
    "El resultado de la casa cuenta todo lo que paga: las monedas iniciales de cada bote, lo que pierde como banca, premios añadidos, recompensas y devoluciones.",
  ],
  allFigures: ["All figures", "Todas las cifras"],
});

export const record = phrases({
  about: [
    "Everything that the staff have changed, newest first.",
    "Todo lo que ha cambiado el personal, empezando por lo último. Las acciones se registran en inglés.",
  ],
  words: ["Words or an id", "Palabras o un id"],
  madeBy: ["Made by (whole name)", "Hecho por (nombre entero)"],
  who: ["Who", "Quién"],
  what: ["What", "Qué"],
  target: ["Made to", "Sobre"],
  none: ["Nothing has been changed yet.", "Aún no se ha cambiado nada."],
  noneFound: ["No change matches that.", "Ningún cambio coincide."],
});

export const tokens = phrases({
  about: ["The named tokens that have not expired.", "Los tokens con nombre que no han caducado."],
  none: ["There are no named tokens.", "No hay tokens con nombre."],
  role: ["Role", "Rol"],
  added: ["Added", "Alta"],
  expires: ["Expires", "Caduca"],
  active: ["Active", "Activo"],
  yours: ["Yours", "El tuyo"],
  revoked: ["Revoked", "Revocado"],
  linkUnused: ["Link not used yet", "Enlace sin usar"],
  linkExpired: ["Link expired", "Enlace caducado"],
  revoke: ["Revoke", "Revocar"],
  revokeSays: [
    "This token stops working within seconds, for good. Any others of theirs go on working.",
    "Este token deja de valer en segundos, para siempre. Los demás que tenga siguen valiendo.",
  ],
  revokeOwnSays: [
    "This is the token that you are using. You will be signed out, and will need a new link.",
    "Es el token que estás usando. Se cerrará tu sesión y necesitarás otro enlace.",
  ],
  adding: ["Adding someone", "Dar de alta a alguien"],
  onlyByCommand: [
    "Tokens are made only where the key file is, so that a stolen one cannot make others.",
    "Los tokens solo se crean donde está el archivo de claves, para que uno robado no pueda crear otros.",
  ],
  byLink: [
    "A link that signs a person in to the console, once:",
    "Un enlace para que una persona entre en la consola, una vez:",
  ],
  byToken: [
    "A token for a person or a program to keep:",
    "Un token para que lo guarde una persona o un programa:",
  ],
});
