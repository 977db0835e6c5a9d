/** Reading a plug-in's view and events with no generated code, by the descriptors that its table sends. */

import { createFileRegistry, fromBinary, type JsonObject, type Registry, toJson } from "@bufbuild/protobuf";
import { type Any, AnySchema, FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import type { TableInfo, Update } from "../gen/tapete/v1/table_pb.js";

const registries = new WeakMap<TableInfo, Registry>();

/** In protobuf's JSON, with an `@type` and every field that is zero. Undefined unless it is a plug-in's own view. */
export function plugInViewOf(update: Update, info: TableInfo): JsonObject | undefined {
  return update.view?.game.case === "plugIn" ? read(update.view.game.value, info) : undefined;
}

/** The plug-in's own events, in the same form. Those that the table does not describe are left out. */
export function plugInEventsOf(update: Update, info: TableInfo): JsonObject[] {
  return update.events
    .map(({ family }) => (family.case === "plugIn" ? read(family.value, info) : undefined))
    .filter((event) => event !== undefined);
}

/** The types that a table describes. */
export function registryOf(info: TableInfo): Registry {
  const known = registries.get(info);
  if (known) return known;
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, info.descriptors));
  registries.set(info, registry);
  return registry;
}

function read(packed: Any, info: TableInfo): JsonObject | undefined {
  const registry = registryOf(info);
  if (!registry.getMessage(packed.typeUrl.slice(packed.typeUrl.lastIndexOf("/") + 1))) return undefined;
  return toJson(AnySchema, packed, { registry, alwaysEmitImplicit: true }) as JsonObject;
}
