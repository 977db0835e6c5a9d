import type { ComponentChildren } from "preact";
import { GamePicture } from "./pictures/GamePicture";

interface Props {
  game: string;
  title: string;
  /** With it, the whole line is a link. */
  href?: string;
  /** What stands at its end, such as an amount. */
  end?: ComponentChildren;
  children?: ComponentChildren;
}

/** Something about a game, beside the game's picture. */
export function GameLine({ game, title, href, end, children }: Props) {
  const parts = (
    <>
      <GamePicture game={game} />
      <div>
        <b>
          <bdi>{title}</bdi>
        </b>
        <div class="muted">{children}</div>
      </div>
      {end}
    </>
  );
  return href ? (
    <a class="game-line" href={href}>
      {parts}
    </a>
  ) : (
    <div class="game-line">{parts}</div>
  );
}
