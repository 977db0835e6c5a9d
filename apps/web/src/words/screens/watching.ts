import { phrases } from "..";

export const watching = phrases({
  empty: ["No public match is being played right now.", "Ahora mismo no se juega ninguna partida pública."],
  refresh: ["Refresh", "Actualizar"],
  tournament: ["Tournament", "Torneo"],
  more: ["{count, number} more", "{count, number} más"],
});
