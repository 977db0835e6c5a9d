// Clients of the services, with the token and retries.
import { durationMs } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { ErrorInfoSchema, RetryInfoSchema } from "../gen/google/rpc/error_details_pb";
import { LobbyService } from "../gen/tapete/v1/lobby_pb";
import { TableService } from "../gen/tapete/v1/table_pb";

const PATIENCE_MS = 30_000;

export type Api = Awaited<ReturnType<typeof signIn>>;

export async function signIn(baseUrl: string, protocol: string) {
  let token = "";
  const withToken: Interceptor = (next) => (request) => {
    if (token) request.header.set("authorization", `Bearer ${token}`);
    return next(request);
  };
  const createTransport = protocol === "grpc-web" ? createGrpcWebTransport : createConnectTransport;
  const transport = createTransport({ baseUrl, interceptors: [withToken] });
  const lobby = createClient(LobbyService, transport);

  // Whoever has this secret is this player, so it stays on the device.
  const deviceSecret = (localStorage.deviceSecret ??= crypto.randomUUID());
  token = (await retrying(() => lobby.signInGuest({ deviceSecret }))).session!.token;
  return { lobby, table: createClient(TableService, transport) };
}

/** Does the work again after a lost connection, or when the server says how long to wait. */
export async function retrying<T>(work: (progress: () => void) => Promise<T>): Promise<T> {
  let since = Date.now();
  for (;;) {
    try {
      return await work(() => (since = Date.now()));
    } catch (thrown) {
      const error = ConnectError.from(thrown);
      const delay = error.findDetails(RetryInfoSchema)[0]?.retryDelay;
      const isLost = error.code === Code.Unavailable || error.code === Code.Unknown;
      const wait = delay ? durationMs(delay) : isLost ? 500 : Infinity;
      if (Date.now() + wait > since + PATIENCE_MS) throw error;
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }
}

/** A real app would translate the reason, which never changes. */
export function explain(thrown: unknown): string {
  const error = ConnectError.from(thrown);
  return `${error.findDetails(ErrorInfoSchema)[0]?.reason ?? Code[error.code]}: ${error.rawMessage}`;
}
