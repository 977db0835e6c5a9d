/** Every sound is made here from tones, so there is nothing to download. */

import type { Update } from "@tapete/sdk";
import { preferences } from "../session/preferences";

const VOLUME = 0.07;

let audio: AudioContext | undefined;
let wasOwnTurn = false;

/** Notes in hertz, one after another. A browser keeps silent until the player has touched the page. */
export function playNotes(notes: number[], seconds = 0.11): void {
  if (preferences.sound.value === "off" || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  for (const [index, frequency] of notes.entries()) {
    const start = audio.currentTime + index * seconds;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" });
    const fade = new GainNode(audio);
    fade.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.001, start + seconds * 1.6);
    tone.connect(fade).connect(audio.destination);
    tone.start(start);
    tone.stop(start + seconds * 1.6);
  }
}

export function soundUpdate({ ending, waitingFor, events }: Update, seat = -1): void {
  const isOwnTurn = waitingFor.includes(seat);
  if (ending) playNotes(ending.winners.includes(seat) ? [523, 659, 784, 1047] : [392, 330]);
  else if (isOwnTurn && !wasOwnTurn) playNotes([587, 880]);
  else if (events.length) playNotes([220], 0.04);
  wasOwnTurn = isOwnTurn;
}
