/** The lower part of a table's side panel: what has been said, and the ways to say more. */

import "./Chat.css";
import { chatRules, Phrase } from "@tapete/sdk";
import { useState } from "preact/hooks";
import { client } from "../../session/client";
import { useCall } from "../../ui/CallButton";
import { Icon } from "../../ui/Icon";
import { useLoad } from "../../ui/Loaded";
import { chat, phraseText } from "../../words/chat";
import { common } from "../../words/common";
import type { LiveTable } from "../live-table";
import { People } from "./People";
import type { Talk } from "./talk";

const PHRASES = [
  Phrase.HELLO,
  Phrase.GOOD_LUCK,
  Phrase.WELL_PLAYED,
  Phrase.THANKS,
  Phrase.SORRY,
  Phrase.YOUR_TURN,
  Phrase.GOODBYE,
];
const EMOTES = [
  [Phrase.SMILE, "smile"],
  [Phrase.LAUGH, "laugh"],
  [Phrase.SURPRISE, "surprise"],
  [Phrase.SAD, "sad"],
  [Phrase.APPLAUSE, "star"],
] as const;

export function Chat({ live, talk }: { live: LiveTable; talk: Talk }) {
  const [hasPeople, setHasPeople] = useState(false);
  const own = live.table.seat;
  const hint = talk.problem ?? (own === undefined ? chat.forSeats() : !talk.lines.length && chat.empty());
  return (
    <section class={`chat ${own === undefined ? "watched" : ""}`} aria-label={chat.title()}>
      <header>
        <h2>{chat.title()}</h2>
        <button type="button" class="button plain" aria-haspopup="dialog" onClick={() => setHasPeople(true)}>
          <Icon name="people" />
          {chat.people()}
        </button>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div class="chat-lines" role="log" tabIndex={0} aria-label={chat.messages()}>
        <div>
          {talk.lines.map(({ id, seat, text }) => (
            <p key={id}>
              <bdi class={seat === own ? "chat-name own" : "chat-name"}>
                {seat === own ? common.you() : live.names.value[seat]}
              </bdi>{" "}
              <bdi>{text}</bdi>
            </p>
          ))}
          {hint && <p class="muted">{hint}</p>}
        </div>
      </div>
      {own !== undefined && <Composer tableId={live.id} talk={talk} />}
      {hasPeople && <People live={live} talk={talk} onClose={() => setHasPeople(false)} />}
    </section>
  );
}

function Composer({ tableId, talk }: { tableId: string; talk: Talk }) {
  const rules = useLoad(() => chatRules(client, tableId), [tableId]).value;
  const [runPhrase] = useCall();
  const [runEmote] = useCall();
  const [run, isBusy] = useCall();
  const [draft, setDraft] = useState("");
  const send = async () => {
    await talk.say(draft);
    setDraft((now) => (now.startsWith(draft) ? now.slice(draft.length) : now));
  };
  return (
    <>
      <div class="chat-phrases">
        {PHRASES.map((phrase) => (
          <button key={phrase} type="button" class="button" onClick={() => runPhrase(() => talk.say(phrase))}>
            {phraseText(phrase)}
          </button>
        ))}
      </div>
      <div class="chat-emotes">
        {EMOTES.map(([phrase, icon]) => (
          <button
            key={phrase}
            type="button"
            class="button plain"
            aria-label={chat[icon]()}
            title={chat[icon]()}
            onClick={() => runEmote(() => talk.emote(phrase))}
          >
            <Icon name={icon} />
          </button>
        ))}
      </div>
      {rules?.freeText && (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            if (draft.trim()) void run(send);
          }}
        >
          <input
            aria-label={chat.message()}
            placeholder={chat.message()}
            autocomplete="off"
            enterKeyHint="send"
            maxLength={rules.longestText}
            value={draft}
            onInput={(event) => setDraft(event.currentTarget.value)}
          />
          <button type="submit" class="button" aria-label={chat.send()} aria-disabled={isBusy}>
            <Icon name="send" />
          </button>
        </form>
      )}
    </>
  );
}
