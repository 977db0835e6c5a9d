/** What is going on in the lobby, which the frame keeps fresh for every screen. */

import { signal } from "@preact/signals";
import { type GetStatusResponse, LobbyAdminService } from "@tapete/sdk/protos/v1/lobby_admin";
import { useEffect } from "preact/hooks";
import { offers } from "../session/offers";
import { useLive, useRead } from "./parts/reading";
import { client, hasRole } from "./session";

/** Undefined until it has come, and while the lobby cannot be asked. */
export const status = signal<GetStatusResponse>();

export function useStatus(): void {
  const { value } = useLive(async () =>
    hasRole("auditor") ? undefined : client.call(LobbyAdminService.method.getStatus, {}),
  );
  useEffect(() => {
    status.value = value;
  }, [value]);
  useRead(async () => {
    offers.value = await client.games();
  });
}
