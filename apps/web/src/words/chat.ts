import { Phrase } from "@tapete/sdk";
import { phrases } from ".";

/** Those in capitals are named for the values of `Phrase`. */
export const chat = phrases({
  title: ["Chat", "Chat"],
  messages: ["Messages", "Mensajes"],
  message: ["Message", "Mensaje"],
  send: ["Send", "Enviar"],
  people: ["Players", "Jugadores"],
  empty: ["Nobody has said anything yet.", "Nadie ha dicho nada todavía."],
  forSeats: ["Only those who sit here can talk.", "Solo pueden hablar quienes están sentados."],
  HELLO: ["Hello!", "¡Hola!"],
  GOOD_LUCK: ["Good luck!", "¡Suerte!"],
  WELL_PLAYED: ["Well played!", "¡Bien jugado!"],
  THANKS: ["Thanks!", "¡Gracias!"],
  SORRY: ["Sorry!", "¡Perdón!"],
  YOUR_TURN: ["Your turn!", "¡Te toca!"],
  GOODBYE: ["Goodbye!", "¡Adiós!"],
  SMILE: [":-)", ":-)"],
  LAUGH: ["Ha, ha!", "¡Ja, ja!"],
  SURPRISE: ["Wow!", "¡Hala!"],
  SAD: ["Oh no…", "Vaya…"],
  APPLAUSE: ["Bravo!", "¡Olé!"],
  smile: ["Smile", "Sonrisa"],
  laugh: ["Laugh", "Risa"],
  surprise: ["Surprise", "Sorpresa"],
  sad: ["Sad", "Pena"],
  star: ["Applause", "Aplauso"],
});

export function phraseText(phrase: Phrase): string {
  return chat[Phrase[phrase] as keyof typeof chat]?.() ?? "";
}
