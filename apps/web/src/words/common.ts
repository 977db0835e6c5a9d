import { phrases } from ".";

export const common = phrases({
  noStorage: [
    "This browser is not saving anything, so you may lose your coins and matches when you close or reload the page.",
    "Este navegador no guarda nada, así que puedes perder tus monedas y partidas al cerrar o recargar la página.",
  ],
  loading: ["Loading…", "Cargando…"],
  failed: ["Something went wrong.", "Algo ha fallado."],
  tryAgain: ["Try again", "Reintentar"],
  close: ["Close", "Cerrar"],
  cancel: ["Cancel", "Cancelar"],
  lobby: ["Lobby", "Salón"],
  showMore: ["Show more", "Ver más"],
  bot: ["Bot", "Bot"],
  guest: ["Guest {id}", "Invitado {id}"],
  you: ["You", "Tú"],
  coins: [
    "{count, plural, one {# coin} other {# coins}}",
    "{count, plural, one {# moneda} other {# monedas}}",
  ],
  notFound: ["There is no such page", "Esa página no existe"],
  offline: ["No connection. Trying again…", "Sin conexión. Reintentando…"],
  backToTable: ["Back to your table", "Vuelve a tu mesa"],
  stillWaiting: ["You are waiting for a table", "Estás esperando mesa"],
  ticketClosed: [
    "You are no longer waiting. Any stake comes back.",
    "Ya no estás esperando. Si apostaste, lo recuperas.",
  ],
});
