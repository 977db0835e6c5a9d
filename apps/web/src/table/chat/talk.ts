/** What is said at a table: its chat, which those who sit there share, and emotes, which spectators see too. */

import { type ChatMessage, type Emote, mute, muted, type Phrase, say, unmute } from "@tapete/sdk";
import { ChatService } from "@tapete/sdk/protos/v1/chat";
import { useEffect, useState } from "preact/hooks";
import { client, keepFollowing } from "../../session/client";
import { QUIET_STREAM } from "../../session/inbox";
import { useLoad } from "../../ui/Loaded";
import { sentenceFor } from "../../ui/Toasts";
import { phraseText } from "../../words/chat";
import type { LiveTable } from "../live-table";

const BUBBLE_MS = 4000;
const LONGEST_BUBBLE = 36;
const MOST_LINES = 200;

export interface Line {
  /** It rises with each line. */
  id: number;
  seat: number;
  text: string;
  /** Its bubble is showing. */
  isFresh: boolean;
  isEmote?: boolean;
}

export interface Talk {
  /** By seat: what its player has just said. */
  bubbles: Map<number, string>;
  /** Others' messages since the panel was last open. */
  unread: number;
  /** Oldest first, without those of muted players. */
  lines: Line[];
  /** The other people at the table. */
  others: string[];
  mutes: string[];
  /** Why the chat cannot be read. */
  problem?: string;
  say(said: string | Phrase): Promise<unknown>;
  emote(phrase: Phrase): Promise<unknown>;
  setMuted(player: string, isMuted: boolean): Promise<void>;
}

let linesMade = 0;

export function useTableTalk(live: LiveTable, isPanelOpen = false): Talk {
  const { seat: own, info } = live.table;
  const players = info.seats.map(({ playerId }) => playerId);
  const others = players.filter((player, seat) => player && seat !== own);
  const mutes = useLoad<string[]>(async () => (others.length ? muted(client) : []), [live.id]);
  const { heard, problem } = useLines(live, own !== undefined && others.length > 0);
  const lines = heard.filter(({ seat, text }) => text && !mutes.value?.includes(players[seat] ?? ""));
  const [seen, setSeen] = useState(0);
  const latest = heard.at(-1)?.id ?? 0;
  useEffect(() => {
    if (isPanelOpen) setSeen(latest);
  }, [isPanelOpen, latest]);
  const answered = Math.max(seen, lines.findLast(({ seat }) => seat === own)?.id ?? 0);
  return {
    bubbles: new Map(lines.filter(({ isFresh }) => isFresh).map(({ seat, text }) => [seat, shortened(text)])),
    unread: isPanelOpen ? 0 : lines.filter(({ id, isEmote }) => id > answered && !isEmote).length,
    lines,
    others,
    mutes: mutes.value ?? [],
    problem,
    say: (said) => say(client, live.id, said),
    // The table's own stream ends with the match, and the chat goes on.
    emote: (phrase) => (live.isDone.value ? say(client, live.id, phrase) : live.table.emote(phrase)),
    setMuted: (player, isMuted) => (isMuted ? mute : unmute)(client, player).then(mutes.reload),
  };
}

function useLines(live: LiveTable, hasChat: boolean): { heard: Line[]; problem?: string } {
  const [heard, setHeard] = useState<Line[]>([]);
  const [problem, setProblem] = useState<string>();
  const add = (said: Omit<Line, "id">) => {
    const line = { ...said, id: ++linesMade };
    const fade = (each: Line) => (each === line ? { ...line, isFresh: false } : each);
    setHeard((before) => [...before, line].slice(-MOST_LINES));
    if (line.isFresh) setTimeout(() => setHeard((before) => before.map(fade)), BUBBLE_MS);
  };

  useEffect(() => {
    setHeard([]);
    setProblem(undefined);
    if (!hasChat) return;
    const leaving = new AbortController();
    const take = ({ playerId, kind }: ChatMessage, isFresh: boolean) => {
      const seat = live.table.info.seats.findIndex((each) => each.playerId === playerId);
      add({ seat, isFresh, text: kind.case === "phrase" ? phraseText(kind.value) : (kind.value ?? "") });
    };
    followChat(live.id, take, leaving.signal).catch((error) => setProblem(sentenceFor(error)));
    return () => leaving.abort();
  }, [live.id]);

  useEffect(() => {
    const taken = new WeakSet<Emote>();
    return live.emotes.subscribe((emotes) => {
      for (const emote of emotes.filter((each) => !taken.has(each))) {
        taken.add(emote);
        add({ seat: emote.seat, text: phraseText(emote.phrase), isFresh: true, isEmote: true });
      }
    });
  }, [live]);
  return { heard, problem };
}

/** Unlike the SDK's `watchChat`, it tells earlier messages from new ones, and hears that an outage is over. */
function followChat(
  tableId: string,
  take: (message: ChatMessage, isNew: boolean) => void,
  stop: AbortSignal,
) {
  const request = { tableId, after: 0n };
  let isUpToDate = false;
  return keepFollowing(
    () => client.follow(ChatService.method.watchChat, () => request, { ...QUIET_STREAM, signal: stop }),
    ({ messages }) => {
      for (const message of messages) take(message, isUpToDate);
      request.after = messages.at(-1)?.position ?? request.after;
      isUpToDate = true;
    },
    stop,
  );
}

function shortened(text: string): string {
  const characters = [...text];
  return characters.length > LONGEST_BUBBLE ? `${characters.slice(0, LONGEST_BUBBLE - 1).join("")}…` : text;
}
