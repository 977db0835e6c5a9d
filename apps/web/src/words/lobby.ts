import { phrases } from ".";

export const lobby = phrases({
  games: ["Games", "Juegos"],
  playBots: ["Play the bots", "Jugar contra los bots"],
  playFor: ["Play for {stake, number}", "Jugar por {stake, number}"],
  waiting: ["Waiting for a table", "Esperando mesa"],
  notWaiting: ["You are not waiting for a table.", "No estás esperando mesa."],
});
