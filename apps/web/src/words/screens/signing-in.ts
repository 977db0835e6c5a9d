import { phrases } from "..";

export const signingIn = phrases({
  signIn: ["Sign in", "Iniciar sesión"],
  signOut: ["Sign out", "Cerrar sesión"],
  isSignedIn: ["You are signed in with your account.", "Has iniciado sesión con tu cuenta."],
  isGuest: [
    "You are a guest. Only this browser can get back to your coins and results.",
    "Juegas como invitado. Solo este navegador puede volver a tus monedas y resultados.",
  ],
  playerId: ["Your player id is {id}", "Tu identificador de jugador es {id}"],
  offer: ["Is this account yours?", "¿Es tuya esta cuenta?"],
  offerWarning: [
    "This link signs in to an account. Go on only if you have just signed in yourself. If someone sent it to you, they could take over all that you have here.",
    "Este enlace inicia sesión en una cuenta. Sigue solo si acabas de identificarte tú. Si te lo ha enviado alguien, podría quedarse con todo lo que tienes aquí.",
  ],
  link: ["Link it to my player", "Vincularla a mi jugador"],
  linkMeans: [
    "Keep your coins, friends and results, and have them on any device.",
    "Conserva tus monedas, amigos y resultados, y tenlos en cualquier dispositivo.",
  ],
  linked: ["Your account is linked.", "Tu cuenta está vinculada."],
  taken: [
    "That account already has a player, so it cannot be linked to this one.",
    "Esa cuenta ya tiene un jugador, así que no se puede vincular a este.",
  ],
  change: ["Switch to that account", "Cambiar a esa cuenta"],
  changeFromGuest: [
    "Play as that account’s own player. Your guest is back when you sign out.",
    "Juega con el jugador de esa cuenta. Recuperas tu invitado al cerrar sesión.",
  ],
  changeFromAccount: [
    "It is not the account that you use here, from which you would be signed out.",
    "No es la cuenta que usas aquí, cuya sesión se cerraría.",
  ],
  stay: ["No, stay as I am", "No, seguir como estoy"],
  noGuests: ["Sign in to play", "Inicia sesión para jugar"],
  noGuestsMeans: ["You need an account to play here.", "Aquí hace falta una cuenta para jugar."],
  expired: ["Sign in again", "Vuelve a iniciar sesión"],
  expiredMeans: [
    "Your session has expired. Your coins and results are kept.",
    "Tu sesión ha caducado. Tus monedas y resultados se conservan.",
  ],
  noPage: [
    "Open this site from the one where you have your account.",
    "Abre este sitio desde aquel en el que tienes tu cuenta.",
  ],
  suspended: ["Your account is suspended", "Tu cuenta está suspendida"],
  suspendedUntil: ["The suspension ends on {when}.", "La suspensión termina el {when}."],
  suspendedMeans: [
    "The operator has suspended your account, so you cannot start a match. Your coins are kept. If you think that this is a mistake, get in touch with them.",
    "El operador ha suspendido tu cuenta, así que no puedes empezar partidas. Tus monedas se conservan. Si crees que es un error, ponte en contacto con él.",
  ],
  deleted: ["Your account has been deleted", "Tu cuenta se ha eliminado"],
  deletedMeans: [
    "Your name, friends and messages are erased. Thank you for playing. You can come back as a new player whenever you like.",
    "Se han borrado tu nombre, tus amigos y tus mensajes. Gracias por jugar. Puedes volver como jugador nuevo cuando quieras.",
  ],
  startAnew: ["Start as a new player", "Empezar como jugador nuevo"],
});
