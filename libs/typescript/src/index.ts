/** Tapete's SDK for browsers and Node. The names exported here are its public face: see docs/typescript.md. */

export * from "./calls/accounts.js";
export * from "./calls/admin.js";
export * from "./calls/coins.js";
export * from "./calls/exporting.js";
export * from "./calls/invitations.js";
export * from "./calls/records.js";
export * from "./calls/social/chat.js";
export * from "./calls/social/friends.js";
export * from "./calls/social/notifications.js";
export * from "./calls/social/own-data.js";
export * from "./calls/social/play-limits.js";
export * from "./calls/social/private-tables.js";
export * from "./calls/social/profiles.js";
export * from "./calls/social/reports.js";
export * from "./calls/tournaments.js";
export { Client, type JoinOptions, type SeatOptions, type Whole } from "./client.js";
export { type Code, MoveRefused, TapeteError, TicketClosed } from "./errors.js";
export {
  ArgumentKind,
  type MoveArgument,
  Pack,
  type StructuredMove,
} from "./gen/tapete/games/v1/moves_pb.js";
export type { ChatMessage } from "./gen/tapete/v1/chat_pb.js";
export { type WaitingPlayer, WaitingState, type WaitingTable } from "./gen/tapete/v1/invitations_pb.js";
export { type GameOffer, type Queue, type Ticket, TicketState } from "./gen/tapete/v1/lobby_pb.js";
export type { Announcement, Notification } from "./gen/tapete/v1/notifications_pb.js";
export type { DailyLimit, PlayLimits } from "./gen/tapete/v1/play_limits_pb.js";
export type { Profile } from "./gen/tapete/v1/profiles_pb.js";
export { type Report, ReportReason, ReportState } from "./gen/tapete/v1/reports_pb.js";
export {
  type Answer,
  type Emote,
  type Ending,
  type Person,
  Phase,
  Phrase,
  type ReplayResponse,
  type Retention,
  type TableInfo,
  type Update,
} from "./gen/tapete/v1/table_pb.js";
export {
  type BracketMatch,
  type BracketSide,
  BracketState,
  type OwnEntry,
  type Schedule,
  type Tournament,
  TournamentKind,
  type TournamentStanding,
  TournamentState,
  type TournamentTerms,
  type TournamentView,
} from "./gen/tapete/v1/tournaments_pb.js";
export type { WaitOptions } from "./play/joining.js";
export { eventsOf, type GameEvent, type GameView, viewOf } from "./play/messages.js";
export { plugInEventsOf, plugInViewOf } from "./play/plug-ins.js";
export { expand, spell } from "./play/structured-moves.js";
export type { Table } from "./play/table.js";
export type { KeyValueStorage } from "./storage.js";
export { RULES } from "./support.js";
export type { CallOptions, ClientOptions } from "./transport/connection.js";
export type { Addresses } from "./transport/sockets.js";
