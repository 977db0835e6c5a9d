/** Reporting a player, and what operators do with reports. */

import type { Client } from "../../client.js";
import {
  type GetReportResponse,
  type Report,
  type ReportReason,
  ReportService,
  type ReportState,
} from "../../gen/tapete/v1/reports_pb.js";

/** Reports a player whom you have met. The server attaches the table's chat. Gives the report's id. */
export async function reportPlayer(
  client: Client,
  playerId: string,
  reason: ReportReason,
  { tableId, comment }: { tableId?: string; comment?: string } = {},
): Promise<string> {
  const request = { playerId, reason, tableId, comment };
  return (await client.call(ReportService.method.reportPlayer, request)).reportId;
}

/** For operators, oldest first: all of them, or those in one state, or those of or by one player. */
export async function* reports(
  client: Client,
  wanted: { state?: ReportState; playerId?: string; reporterId?: string } = {},
): AsyncGenerator<Report, void> {
  for await (const page of client.pages(ReportService.method.listReports, wanted)) {
    yield* page.reports;
  }
}

/** For operators: a report, and the chat that it quotes. */
export function getReport(client: Client, reportId: string): Promise<GetReportResponse> {
  return client.call(ReportService.method.getReport, { reportId });
}

/** For operators. */
export async function closeReport(client: Client, reportId: string, why: string): Promise<void> {
  await client.call(ReportService.method.closeReport, { reportId, why });
}
