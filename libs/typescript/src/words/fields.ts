/** An event's fields, as the arguments of its message. */

import { type DescEnum, type DescMessage, fromJson, type JsonObject } from "@bufbuild/protobuf";
import { isReflectMessage, type ReflectMessage, reflect } from "@bufbuild/protobuf/reflect";
import { FeatureSet_FieldPresence } from "@bufbuild/protobuf/wkt";
import { EventSchema } from "../gen/tapete/games/v1/games_pb.js";
import type { TableInfo } from "../gen/tapete/v1/table_pb.js";
import type { GameEvent } from "../play/messages.js";
import { registryOf } from "../play/plug-ins.js";

export type Values = Readonly<Record<string, unknown>>;

const messagesIn = ({ fields }: DescMessage) => fields.flatMap(({ message }) => message ?? []);
const BUILT_IN = new Map(
  messagesIn(EventSchema)
    .flatMap(messagesIn)
    .map((kind) => [kind.typeName, kind]),
);

/** One of `eventsOf` or of `plugInEventsOf`, with its type. Undefined if that is not known. */
export function reflected(event: GameEvent | JsonObject, table: TableInfo): ReflectMessage | undefined {
  const builtIn = BUILT_IN.get(String(event.$typeName));
  if (builtIn) return reflect(builtIn, event as GameEvent);
  const { "@type": url, ...json } = event as JsonObject;
  const kind = registryOf(table).getMessage(String(url).replace(/.*\//, ""));
  return kind && reflect(kind, fromJson(kind, json));
}

/** A field inside another is named for both, as in `placed_tile`. One that is unset is left out. */
export function fieldsOf(message: ReflectMessage): Values {
  const found: Record<string, unknown> = {};
  for (const field of message.fields) {
    const isUnset = field.presence !== FeatureSet_FieldPresence.IMPLICIT && !message.isSet(field);
    if (field.fieldKind === "map" || isUnset) continue;
    if (field.fieldKind === "list") {
      found[field.name] = Array.from(message.get(field), (each) => plain(each, field.enum));
    } else if (field.fieldKind === "message") {
      const inner = Object.entries(fieldsOf(message.get(field)));
      for (const [name, each] of inner) found[`${field.name}_${name}`] = each;
    } else {
      found[field.name] = plain(message.get(field), field.enum);
    }
  }
  return found;
}

/** `BINGO_PRIZE_DOUBLE_LINE` is `double_line`. */
function plain(value: unknown, kind: DescEnum | undefined): unknown {
  if (kind) return (kind.value[Number(value)] ?? kind.values[0])?.localName.toLowerCase();
  return isReflectMessage(value) ? fieldsOf(value) : value;
}
