import { phrases } from "..";

export const penalties = phrases({
  deal: ["Deal", "Mano"],
  limit: ["Limit", "Límite"],
  oneDeal: ["One deal", "Una mano"],
  lowestWins: ["Lowest wins", "Gana quien menos suma"],
  out: ["Out", "Fuera"],
  rejoined: ["Rejoined", "Reenganche"],
  overLimit: [
    "You are over {limit}. You may rejoin once, for free.",
    "Te has pasado de {limit}. Puedes reengancharte una vez, gratis.",
  ],
  rejoin: ["Rejoin with {total}", "Reengancharme con {total}"],
  quit: ["Go out", "Retirarme"],
  lastDeal: ["Last deal", "Mano anterior"],
  lastIn: ["Everyone else went over {limit}.", "Los demás se han pasado de {limit}."],
  lowestTotal: ["The lowest total wins.", "Gana quien menos puntos suma."],
});
