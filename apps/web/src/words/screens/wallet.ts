import { phrases } from "..";

export const wallet = phrases({
  available: ["Coins to play with", "Monedas para jugar"],
  held: ["At stake", "En juego"],
  entered: ["In tournaments", "En torneos"],
  daily: ["Daily coins", "Monedas diarias"],
  collect: [
    "Collect {count, plural, one {# coin} other {# coins}}",
    "Recoger {count, plural, one {# moneda} other {# monedas}}",
  ],
  next: ["You can have more on {when}.", "Podrás recoger más el {when}."],
  granted: [
    "{count, plural, =0 {You have had those already.} one {You have been given # coin.} other {You have been given # coins.}}",
    "{count, plural, =0 {Ya las habías recogido.} one {Has recibido # moneda.} other {Has recibido # monedas.}}",
  ],
  topUp: ["Top-up", "Recarga"],
  topUpMeans: [
    "With fewer than {brokeBelow, number} coins in all, you can go back up to {topUp, number} for free.",
    "Con menos de {brokeBelow, number} monedas en total, puedes volver a tener {topUp, number} gratis.",
  ],
  takeTopUp: ["Top up", "Recargar"],
  rewards: ["Beat the bots", "Gana a los bots"],
  rewardsMean: [
    "In some games, beating the bots on your own pays {reward, number}. Today you can still earn {rewardsLeft, number}.",
    "En algunos juegos, ganar en solitario a los bots da {reward, number}. Hoy aún puedes ganar {rewardsLeft, number}.",
  ],
  statement: ["Statement", "Movimientos"],
  noLines: ["No coins have moved yet.", "Aún no hay movimientos."],
  what: ["What", "Concepto"],
  amount: ["Coins", "Monedas"],
  balance: ["Balance", "Saldo"],
});
