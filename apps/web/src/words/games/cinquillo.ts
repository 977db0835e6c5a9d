import { phrases } from "..";

export const cinquillo = phrases({
  lay: ["Lay {card}", "Poner {card}"],
  passed: ["Passes", "Pasa"],
  why: [
    "The first to lay all their cards wins. A score is the cards left in hand.",
    "Gana quien antes pone todas sus cartas. Los puntos son las cartas que quedan en la mano.",
  ],
});
