// A match over Connect or gRPC-Web, with no SDK, as a page written for release 0.1.0 plays it.
import { createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { Bots, LobbyService } from "@tapete/sdk/protos/v1/lobby";
import { Phase, TableService } from "@tapete/sdk/protos/v1/table";

globalThis.playBy = async (protocol, baseUrl) => {
  const transport = (protocol === "grpc-web" ? createGrpcWebTransport : createConnectTransport)({ baseUrl });
  const [lobby, table] = [createClient(LobbyService, transport), createClient(TableService, transport)];
  const { session } = await lobby.signInGuest({ deviceSecret: `${protocol} ${Math.random()} ${Date.now()}` });
  const signed = { headers: { authorization: `Bearer ${session.token}` } };
  const refused = await lobby.cancelTicket({ ticketId: "none" }, signed).catch((error) => error);

  let tableId;
  for await (const { ticket } of lobby.join({ game: "brisca", bots: Bots.NOW }, signed))
    tableId = ticket.tableId;
  const act = (kind) => table.move({ tableId, action: { kind } }, signed);
  for await (const { update } of table.watch({ attach: { tableId } }, signed)) {
    if (update?.table && update.phase === Phase.GATHERING) await act({ case: "ready", value: {} });
    if (update?.legalMoves.length) await act({ case: "move", value: update.legalMoves[0] });
    if (update?.ending) {
      const [ours, theirs] = update.ending.scores;
      return { points: Number(ours + theirs), details: refused.details.map(({ type }) => type) };
    }
  }
};
