import assert from "node:assert/strict";
import test from "node:test";
import * as sdk from "@tapete/sdk";
import { guest, listOf, staff } from "./players.js";

test("a player is told of a credit and an announcement, and marks the first as read", async () => {
  const [ana, olga] = await Promise.all([guest(), staff("operator")]);
  const watching = sdk.watchNotifications(ana);
  await sdk.adjust(olga, ana.playerId, 250, "a gift");
  const credit = (await watching.next()).value;
  assert.deepEqual([credit.kind.case, credit.kind.value.amount], ["coinsArrived", 250n]);

  const made = await sdk.announce(olga, "Closing at ten", "maintenance", { seconds: 600 });
  assert.deepEqual((await watching.next()).value.kind, { case: "announcement", value: made });
  await watching.return();
  await sdk.markNotificationsRead(ana, credit.position);
  const read = (await listOf(sdk.notifications(ana))).map((each) => each.read);
  assert.deepEqual(read, [false, true]);

  assert.deepEqual(await sdk.announcements(olga), [made]);
  await sdk.withdrawAnnouncement(olga, made.id, "put off");
  assert.equal((await listOf(sdk.notifications(ana))).length, 1);
});

test("another player sees an avatar, and a name until the operator resets it", async () => {
  const [ana, ben, olga] = await Promise.all([guest(), guest(), staff("operator")]);
  await sdk.setDisplayName(ana, "Ana");
  await sdk.setAvatar(ana, 7);
  const { profile } = await sdk.profile(ben, ana.playerId);
  assert.deepEqual([profile.displayName, profile.avatarId], ["Ana", 7]);
  await sdk.resetName(olga, ana.playerId, "reported");
  assert.equal((await sdk.profiles(ben, [ana.playerId])).get(ana.playerId).displayName, "");
});
