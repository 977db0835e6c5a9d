import assert from "node:assert/strict";
import test from "node:test";
import * as sdk from "@tapete/sdk";
import { guest, listOf } from "./players.js";

test("two become friends by a code, and one sees the other come online, hide and leave the list", async () => {
  const [ana, ben] = await Promise.all([guest(), guest()]);
  const old = await sdk.friendCode(ben);
  const code = await sdk.renewFriendCode(ben);
  await assert.rejects(sdk.requestFriend(ana, { code: old }), { reason: "UNKNOWN_FRIEND_CODE" });
  await assert.rejects(sdk.requestFriend(ana, { playerId: ben.playerId }), {
    reason: "NOT_A_RECENT_OPPONENT",
  });
  await sdk.requestFriend(ana, { code: code.toLowerCase() });
  const [asking] = await listOf(sdk.friends(ben));
  assert.deepEqual([asking.playerId, asking.state], [ana.playerId, sdk.FriendState.REQUEST_RECEIVED]);
  await sdk.acceptFriendRequest(ben, ana.playerId);

  const [anas, bens] = [sdk.watchFriends(ana), sdk.watchFriends(ben)];
  const seen = async () => (await anas.next()).value.get(ben.playerId)?.presence.state;
  assert.equal(await seen(), sdk.PresenceState.OFFLINE);
  await bens.next();
  assert.equal(await seen(), sdk.PresenceState.ONLINE);
  await sdk.setPresenceHidden(ben, true);
  assert.equal(await seen(), sdk.PresenceState.OFFLINE);
  assert.equal(await sdk.isPresenceHidden(ben), true);
  await sdk.removeFriend(ben, ana.playerId);
  assert.equal(await seen(), undefined);
  await Promise.all([anas.return(), bens.return()]);
});
