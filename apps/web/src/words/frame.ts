import { phrases } from ".";

export const frame = phrases({
  sections: ["Sections", "Secciones"],
  account: ["Your account", "Tu cuenta"],
  play: ["Play", "Jugar"],
  tournaments: ["Tournaments", "Torneos"],
  leaderboards: ["Leaderboards", "Clasificaciones"],
  watch: ["Watch", "Mirar"],
  friends: ["Friends", "Amigos"],
  history: ["History", "Historial"],
  more: ["More", "Más"],
  wallet: ["Wallet", "Monedero"],
  profile: ["Profile", "Perfil"],
  notifications: ["Notifications", "Avisos"],
  notification: ["Notification", "Aviso"],
  unread: ["{name}, {count} unread", "{name}, {count} sin leer"],
  open: ["Open", "Ver"],
});
