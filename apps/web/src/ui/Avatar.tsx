/** A player's picture. The server keeps only its number, so add new ones at the end. */

import { nameOf, profileOf } from "./PlayerName";

const dot = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 10${2 * r} 0 ${r} ${r} 0 10-${2 * r} 0`;

/** Each is one shape on a grid of 32, in which what overlaps is cut out. */
const PICTURES = {
  cat: `M8 7l5 4h6l5-4v11a8 7 0 01-16 0z${dot(12.5, 16.5, 1.3)}${dot(19.5, 16.5, 1.3)}M14.5 19.5h3L16 21.5z`,
  owl: `M8 6l4 3h8l4-3v12a8 8 0 01-16 0z${dot(12.4, 14.5, 3)}${dot(19.6, 14.5, 3)}${dot(12.4, 14.5, 1.2)}${dot(19.6, 14.5, 1.2)}M14.5 18h3L16 21.5z`,
  fox: `M7 7l6 5h6l6-5 1 11-10 8-10-8zM10 16l4 1.5-2 1.5zM22 16l-4 1.5 2 1.5z${dot(16, 23, 1.2)}`,
  fish: `M5 16q8-11 17-2l4-4v12l-4-4q-9 9-17-2z${dot(10.5, 15, 1.2)}`,
  horse: `M10 25c0-4 4-6 5-9l-5 2-3-3 6-6 1-3 2 2c7 1 8 9 7 17z${dot(14.5, 11.5, 1)}`,
  crown: "M8 21L6 10l6 5 4-7 4 7 6-5-2 11zM8 22.5h16v2H8z",
  cup: "M9 7h14c0 6-2 9-5.5 10v5l3.5 2v1H11v-1l3.5-2v-5C11 16 9 13 9 7zM10.5 10h11v1.2h-11z",
  heart: "M16 25C3 16 8 4 16 12c8-8 13 4 0 13z",
  spade: "M16 6c15 11 7 19 1 14l2 5h-6l2-5C9 25 1 17 16 6z",
  die: `M11 8h10q3 0 3 3v10q0 3-3 3H11q-3 0-3-3V11q0-3 3-3z${dot(12, 12, 1.5)}${dot(16, 16, 1.5)}${dot(20, 20, 1.5)}${dot(20, 12, 1.5)}${dot(12, 20, 1.5)}`,
  moon: `M16 6a10 10 0 1010 11 7.5 7.5 0 01-10-11z${dot(21.5, 11, 1.4)}`,
};
const COLOURS = ["--blue", "--green", "--red", "--dark-gold", "--card-back"];

/** By number. The first is the default: the initial of the player's name. */
export const AVATARS = ["initial", ...(Object.keys(PICTURES) as (keyof typeof PICTURES)[])] as const;

interface Props {
  player: string;
  /** In place of the one that they have chosen. */
  picture?: number;
  /** In pixels. */
  size?: number;
}

/** It is decoration, for beside the player's name. */
export function Avatar({ player, picture = profileOf(player)?.avatarId ?? 0, size = 40 }: Props) {
  const name = AVATARS[picture] ?? "initial";
  const shade = name === "initial" ? player.charCodeAt(0) || 0 : picture;
  return (
    <svg viewBox="0 0 32 32" width={size} height={size} style={{ flex: "none" }} aria-hidden="true">
      <circle cx="16" cy="16" r="16" fill={`var(${COLOURS[shade % COLOURS.length]})`} />
      {name === "initial" ? (
        <text x="16" y="21.5" fill="var(--paper)" font-size="15" font-weight="700" text-anchor="middle">
          {/[\p{L}\p{N}]/u.exec(nameOf(player))?.[0].toUpperCase()}
        </text>
      ) : (
        <path d={PICTURES[name]} fill="var(--paper)" fill-rule="evenodd" />
      )}
    </svg>
  );
}
