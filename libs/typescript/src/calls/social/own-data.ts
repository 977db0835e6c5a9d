/** All that the server keeps about a player, as one JSON document. */

import type { Client } from "../../client.js";
import { OwnDataService } from "../../gen/tapete/v1/own_data_pb.js";

/** The document, as a file to offer the player. Only an operator names a player, and says why. */
export async function downloadOwnData(client: Client, playerId = "", why = ""): Promise<Blob> {
  const pieces: string[] = [];
  for await (const { text } of client.once(OwnDataService.method.downloadOwnData, { playerId, why })) {
    pieces.push(text);
  }
  return new Blob(pieces, { type: "application/json" });
}
