/** Twenty kittens, on a grid of 40. Each has something that no other has, so none is known by its colours alone. */

import { type Colour, type Layer, Layers, oval } from "../../art/drawing";

const HEAD =
  "M8 19L7 7l9 5.5q4-1 8 0L33 7l-1 12q2.5 3 2.5 6.5C34.5 32 28 35 20 35S5.5 32 5.5 25.5Q5.5 22 8 19z";
const BODY = "M10 41q0-9 10-9t10 9z";
const STRIPES =
  "M19 12h2l-1 6zM15.5 13l1.8-.6.2 4.6zM24.5 13l-1.8-.6-.2 4.6zM6 23l4 1-4.2 1.2zM34 23l-4 1 4.2 1.2z";
const PATCH = "M21 12.4l3 .6 8.4-5.1-.9 11.3q2.4 3 2.5 6Q21 29 21 12.4z";
const BIB = "M20 21q2 5 7 8-1 5.5-7 5.5T13 29q5-3 7-8z";

const OPEN_EYES: Layer[] = [
  ["white", oval(14.5, 23, 2.8) + oval(25.5, 23, 2.8)],
  ["black", oval(14.8, 23, 1.3, 1.7) + oval(25.2, 23, 1.3, 1.7)],
];
const SHUT_EYES: Layer[] = [["line", "M12 23q2.5 3 5 0M23 23q2.5 3 5 0"]];

interface Look {
  ground: Colour;
  coat: Colour;
  markings?: readonly [Colour, string];
  eyes?: Layer[];
  has: Layer[];
}

/** In the order of the kittens' numbers. The keys are those of their names. */
// biome-ignore format: a kitten reads best as two lines
export const KITTENS = {
  crown: { ground: "purple", coat: "white",
    has: [["yellow", "M13 15L11.5 4l5 4.5L20 2l3.5 6.5 5-4.5L27 15z"], ["red", oval(20, 11.5, 1.5)]] },
  glasses: { ground: "sky", coat: "orange", markings: ["brown", STRIPES],
    has: [["blue", `${oval(14, 23, 4.8)}${oval(26, 23, 4.8)}M9 22H6M31 22h3`, "stroke"]] },
  bowTie: { ground: "yellow", coat: "black", markings: ["white", BIB],
    has: [["red", "M20 35.5l-9-4v8l18-8v8z"], ["red", oval(20, 35.5, 1.8)]] },
  topHat: { ground: "pink", coat: "grey",
    has: [["black", "M13 1.5h14L26 14H14zM10 13.5h20v2.5H10z"], ["red", "M13.8 10h12.4l-.2 3H14z"]] },
  pirate: { ground: "blue", coat: "tan",
    has: [["red", "M8 18q12-12 24 0l5-2-1 6-4-3q-12-3-24 0z"], ["line", "M14 17l20 9"], ["black", oval(25.5, 23, 4)]] },
  flower: { ground: "green", coat: "white", markings: ["orange", PATCH],
    has: [["pink", oval(11, 7, 3) + oval(15, 10, 3) + oval(13.5, 14.5, 3) + oval(8.5, 14.5, 3) + oval(7, 10, 3)], ["yellow", oval(11, 11.2, 2.5)]] },
  chef: { ground: "red", coat: "brown", markings: ["tan", BIB],
    has: [["white", "M14 16V10C7 8 12 0 16.5 3.5 18 0 22 0 23.5 3.5 28 0 33 8 26 10v6z"], ["line", "M14 13h12"]] },
  fish: { ground: "orange", coat: "grey", markings: ["black", STRIPES],
    has: [["sky", "M7 33q10-8 21-1l6-4v10l-6-4q-11 7-21-1z"], ["black", oval(12, 32.5, 0.5)]] },
  sleepy: { ground: "black", coat: "tan", eyes: SHUT_EYES,
    has: [["blue", "M11 15Q14 1 26 3t10 12l-7-5v5z"], ["white", `M10 14h20v3.5H10z${oval(36, 16, 2.5)}`]] },
  headphones: { ground: "tan", coat: "black",
    has: [["green", "M5 22C3 0 37 0 35 22", "stroke"], ["green", oval(5.5, 24, 3.5, 6) + oval(34.5, 24, 3.5, 6)]] },
  partyHat: { ground: "white", coat: "orange", markings: ["white", BIB],
    has: [["purple", "M20 2.5L27 16q-7 2-14 0z"], ["yellow", oval(20, 3, 2) + oval(18, 13, 1.2) + oval(22, 10.5, 1.2)]] },
  scarf: { ground: "sky", coat: "white", markings: ["black", PATCH],
    has: [["red", "M8 31q12 6 24 0v5q-12 6-24 0zM25 34h6l2 7h-7z"], ["white", "M13 34v3M19 35v3", "stroke"]] },
  sunglasses: { ground: "yellow", coat: "brown",
    has: [["black", "M6 19.5h28l-2 6q-5 4-9.5 0L21 22h-2l-1.5 3.5Q13 29.5 8 25.5z"], ["white", "M11 21h2l-2 4h-1zM25 21h2l-2 4h-1z", "flat"]] },
  yarn: { ground: "green", coat: "grey", markings: ["white", BIB],
    has: [["purple", "M28 38q-12-4-24 0", "stroke"], ["purple", oval(31, 32, 7)], ["line", "M26 27q8 1 11 8M24.5 31q7 1 9.5 7M30 25q5 2 8 6"]] },
  wizard: { ground: "orange", coat: "black",
    has: [["blue", "M7 17l6-3Q17 2 27 1l-3 4 3 9 6 3q-13 3-26 0z"], ["yellow", "M20 8l1 2.5h2.7l-2.2 1.7.8 2.6-2.3-1.5-2.3 1.5.8-2.6-2.2-1.7H19z", "flat"]] },
  moustache: { ground: "red", coat: "white",
    has: [["black", "M20 28.5c-4-4-7 3-13-2 0 8 10 7 13 3.5 3 3.5 13 4.5 13-3.5-6 5-9-2-13 2z"]] },
  bell: { ground: "purple", coat: "orange",
    has: [["green", "M11 33q9 3 18 0", "stroke"], ["yellow", "M15 39q1.5-1 1.5-4a3.5 3.5 0 017 0q0 3 1.5 4z"]] },
  cap: { ground: "white", coat: "tan", markings: ["brown", PATCH],
    has: [["green", "M11 17C10 3 29 3 29 15q7-1 9 3z"], ["yellow", oval(19.5, 12, 2.2)]] },
  butterfly: { ground: "blue", coat: "grey", markings: ["white", PATCH],
    has: [["yellow", "M20 9C14-4 7 6 17 10c-7 5 0 9 3 1 3 8 10 4 3-1C33 6 26-4 20 9z"], ["black", oval(20, 10, 0.8, 4)]] },
  heart: { ground: "pink", coat: "brown", markings: ["black", STRIPES], eyes: SHUT_EYES,
    has: [["red", "M20 14C7 6 16-2 20 4c4-6 13 2 0 10z"]] },
} satisfies Record<string, Look>;

const LOOKS: Look[] = Object.values(KITTENS);

export function Kitten({ kitten }: { kitten: number }) {
  const look = LOOKS[kitten];
  if (!look) return null;
  const { ground, coat, markings, eyes = OPEN_EYES, has } = look;
  const layers: Layer[] = [
    [ground, "M0 0h40v40H0z", "flat"],
    [coat, BODY],
    [coat, HEAD],
    ...(markings ? [[...markings, "flat"] as const] : []),
    ["pink", "M9 10.5l4.5 2.8-4 3.2zM31 10.5l-4.5 2.8 4 3.2z", "flat"],
    ...eyes,
    ["line", "M16.5 30q2 2 3.5-1 1.5 3 3.5 1M11 27.5l-8-1M11 29.5l-7.5 2M29 27.5l8-1M29 29.5l7.5 2"],
    ["pink", "M18 26.5h4L20 29z"],
    ...has,
  ];
  return (
    <svg viewBox="0 0 40 40" aria-hidden="true">
      <Layers layers={layers} />
    </svg>
  );
}

export function PawPrint() {
  const toes =
    oval(11, 18, 2.4, 3) + oval(16.7, 12.5, 2.5, 3.3) + oval(23.3, 12.5, 2.5, 3.3) + oval(29, 18, 2.4, 3);
  return (
    <svg class="memory-back" viewBox="0 0 40 40" aria-hidden="true">
      <path d={`M20 19c4 0 5 4 7 6s0 6-3 5q-4-1-8 0c-3 1-5-3-3-5s3-6 7-6z${toes}`} />
    </svg>
  );
}
