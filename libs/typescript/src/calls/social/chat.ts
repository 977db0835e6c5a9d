/** A table's chat, and muting players. */

import type { Client, Whole } from "../../client.js";
import { type ChatMessage, ChatService, type GetChatRulesResponse } from "../../gen/tapete/v1/chat_pb.js";
import type { Phrase } from "../../gen/tapete/v1/table_pb.js";
import { randomId } from "../../random.js";
import { LONG_SILENCE_MS } from "../../transport/connection.js";
import { present } from "../fields.js";

/** Whether this table allows free text, and the limits. */
export function chatRules(client: Client, tableId: string): Promise<GetChatRulesResponse> {
  return client.call(ChatService.method.getChatRules, { tableId });
}

/** A line of text, or a set phrase. */
export async function say(client: Client, tableId: string, said: string | Phrase): Promise<ChatMessage> {
  const kind =
    typeof said === "string"
      ? { case: "text" as const, value: said }
      : { case: "phrase" as const, value: said };
  const request = { tableId, requestId: randomId(12), kind };
  return present((await client.call(ChatService.method.sendChat, request)).message);
}

/** The messages after a position, and then each new one. It outlasts the match, so abort it on leaving. */
export async function* watchChat(
  client: Client,
  tableId: string,
  after: Whole = 0,
  signal?: AbortSignal,
): AsyncGenerator<ChatMessage, void> {
  const asked = { tableId, after: BigInt(after) };
  const options = { signal, silenceMs: LONG_SILENCE_MS };
  for await (const { messages } of client.follow(ChatService.method.watchChat, () => asked, options)) {
    for (const message of messages) {
      asked.after = message.position;
      yield message;
    }
  }
}

/** Their chat and their emotes, at every table. */
export async function mute(client: Client, playerId: string): Promise<void> {
  await client.call(ChatService.method.mutePlayer, { playerId });
}

export async function unmute(client: Client, playerId: string): Promise<void> {
  await client.call(ChatService.method.unmutePlayer, { playerId });
}

export async function muted(client: Client): Promise<string[]> {
  const players: string[] = [];
  for await (const page of client.pages(ChatService.method.listMutedPlayers, { pageSize: 200 })) {
    players.push(...page.playerIds);
  }
  return players;
}
