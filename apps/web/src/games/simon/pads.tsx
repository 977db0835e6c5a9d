/** The four pads. Each has a place, a shape and a tone as well as its colour. */

import { playNotes } from "../../table/sounds";

export const PADS = {
  green: { hertz: 392, shape: "M12 3l10 17H2z" },
  red: { hertz: 330, shape: "M12 3a9 9 0 100 18 9 9 0 000-18z" },
  yellow: { hertz: 262, shape: "M12 1l3.2 7 7.6.9-5.6 5.1 1.5 7.5-6.7-3.8-6.7 3.8 1.5-7.5-5.6-5.1 7.6-.9z" },
  blue: { hertz: 196, shape: "M4 4h16v16H4z" },
};

export type Colour = keyof typeof PADS;
export const COLOURS = Object.keys(PADS) as Colour[];

export function sound(colour: Colour, ms: number): void {
  playNotes([PADS[colour].hertz], ms / 1000);
}

export function PadShape({ colour }: { colour: Colour }) {
  return (
    <svg class={`simon-shape ${colour}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PADS[colour].shape} />
    </svg>
  );
}
