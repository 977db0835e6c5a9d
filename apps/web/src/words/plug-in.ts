import { phrases } from ".";

export const plugIn = phrases({
  onTable: ["On the table", "En la mesa"],
  happened: ["What happened", "Lo que ha pasado"],
  move: ["Your move", "Tu jugada"],
  choose: [
    "{isExact, select, true {Choose {most}} other {Choose {least} to {most}}}",
    "{isExact, select, true {Elige {most}} other {Elige de {least} a {most}}}",
  ],
  amount: ["Amount", "Cantidad"],
  card: ["Card {code}", "Carta {code}"],
});
