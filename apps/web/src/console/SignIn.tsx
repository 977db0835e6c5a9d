import { useState } from "preact/hooks";
import { BRAND } from "../ui/brand";
import { useCall } from "../ui/CallButton";
import { Heading } from "../ui/Heading";
import { entrance, menu } from "../words/console/frame";
import { Input } from "./parts/Input";
import { lapse, signIn } from "./session";

/** As it may have been copied from a header, a variable or a terminal that broke its line. */
const bareToken = (pasted: string) => pasted.replace(/[\s"']/g, "").replace(/^(authorization:)?bearer/i, "");

export function SignIn() {
  const [pasted, setPasted] = useState("");
  const [run, isBusy] = useCall();
  const submit = (event: Event) => {
    event.preventDefault();
    const token = bareToken(pasted);
    const link = /#code=.+/.exec(token);
    if (link) location.hash = link[0];
    else if (token) void run(() => signIn(token));
  };
  return (
    <main class="sign-in panel stack">
      <p class="console-brand">
        <img src={BRAND.logo} alt="" />
        <b>{BRAND.name}</b> <span class="muted">{menu.console()}</span>
      </p>
      <Heading title={entrance.title()} />
      {lapse.value && (
        <p class={`callout ${lapse.value === "signedOut" ? "" : "bad"}`} role="alert">
          {entrance[lapse.value]()}
        </p>
      )}
      <p>{entrance.askForLink()}</p>
      <code class="command">tapete admin console</code>
      <form class="stack" onSubmit={submit}>
        <Input field={{ label: entrance.token(), type: "password" }} text={pasted} onText={setPasted} />
        <button type="submit" class="button primary" aria-disabled={isBusy}>
          {entrance.signIn()}
        </button>
      </form>
    </main>
  );
}
