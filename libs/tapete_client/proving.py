"""A player's proof that a match is in the public log, and that the log has only grown."""

import asyncio
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tapete.v1.public_log_pb2 import GetProofRequest
from tapete.v1.public_log_pb2_grpc import PublicLogServiceStub
from tapete_client.connection import Connection
from tapete_client.table import Table
from tapete_client.verifying import Unverified, keys_of_server
from tapete_log.signing import PublicKeys
from tapete_log.tournaments.tables import tournament_of
from tapete_log.transparency.checkpoints import Checkpoint, VerifierKey
from tapete_log.transparency.merkle import is_consistent
from tapete_log.transparency.proofs import Proof

_ASK_AGAIN_SECONDS = 0.5


class Proved(NamedTuple):
    table: str
    seal_hash: str
    has_opening: bool
    """Only a staked or a tournament's table has a leaf for its opening."""
    origin: str
    size: int
    witnessed: dict[str, int]
    """By the name of each witness that was asked for: when it cosigned, in seconds since 1970."""
    checkpoint: str
    """Keep it, and pass it as `since` next time."""
    text: str
    """The proof, which `check_proof` checks with no server."""
    is_new_origin: bool = False
    """The log was restored since `since`, and so does not extend it. Show both checkpoints to an auditor."""

    def save(self, path: Path | str) -> None:
        Path(path).write_bytes(self.text.encode())


async def prove(
    client: Connection,
    table: Table,
    keys: Iterable[bytes] | None = None,
    *,
    witnesses: Iterable[str] = (),
    since: str = "",
) -> Proved:
    """Fetch the proof for a match that this client saw end, and check it. Raises Unverified.

    `keys` are as for `verify`. It waits, for the client's patience, until each of `witnesses` has cosigned.
    """
    if table.ending is None:
        raise ValueError("This client has not seen the match end, so it has no seal.")
    keys, witnesses = list(await keys_of_server(client) if keys is None else keys), list(witnesses)
    request = GetProofRequest(table_id=table.id)
    if last := Checkpoint.parse(_as_written(since)) if since else None:
        request.origin, request.size = last.origin, last.size
    stub, deadline = PublicLogServiceStub(client.channel("table")), time.monotonic() + client.patience
    while True:
        response = await client.call(stub.GetProof, request)
        try:
            proved = check_proof(response.proof, keys, witnesses)
            break
        except Unverified as error:
            if error.code != "not_witnessed" or time.monotonic() > deadline:
                raise
        await asyncio.sleep(_ASK_AGAIN_SECONDS)
    proof = Proof.parse(response.proof)
    _check_is_of(table, table.ending.seal.hash, proof)
    new = proof.checkpoint
    if last and last.origin != new.origin:
        return proved._replace(is_new_origin=True)
    if last and not is_consistent(last.size, last.root, new.size, new.root, response.consistency):
        raise Unverified("forked_log", "The public log does not extend the checkpoint that this client kept.")
    return proved


def check_proof(text: str, keys: Iterable[bytes], witnesses: Iterable[str] = ()) -> Proved:
    """Check a saved proof. Each of `witnesses`, which are verifier keys, must have cosigned. Raises Unverified."""
    try:
        proof = Proof.parse(text := _as_written(text))
    except ValueError as error:
        raise Unverified("bad_record", str(error)) from None
    trusted, tree, table = PublicKeys(keys), proof.checkpoint, proof.leaf["table"]
    for each in filter(None, (proof, proof.opening)):
        if not each.checkpoint.is_signed_by(trusted):
            raise Unverified("bad_checkpoint", "The checkpoint is not signed by any of the operator's keys.")
        if each.leaf["table"] != table or not each.leads_to_root:
            raise Unverified("not_logged", "The proof does not lead from the match to the checkpoint.")
    opening = proof.opening
    in_this_tree = opening and opening.checkpoint.origin == tree.origin
    if opening and in_this_tree and (opening.checkpoint.body != tree.body or opening.place > proof.place):
        raise Unverified("not_logged", "The opening does not come before the seal in one checkpoint.")
    witnessed = {}
    for witness in map(VerifierKey.of_witness, witnesses):
        if not (cosigned := tree.cosignature_by(witness)):
            raise Unverified("not_witnessed", f"The witness {witness.name} has not cosigned the checkpoint.")
        witnessed[witness.name] = cosigned[0]
    return Proved(
        table, proof.leaf["hash"], bool(opening), tree.origin, tree.size, witnessed, str(tree), text
    )


def _check_is_of(table: Table, seal_hash: bytes, proof: Proof) -> None:
    if (proof.leaf["table"], proof.leaf["hash"]) != (table.id, seal_hash.hex()):
        raise Unverified("rewritten_match", "The public log has another seal than the match ended with.")
    if proof.opening is None:
        if table.info.stake or tournament_of(table.id):
            raise Unverified("not_logged", "The proof leaves out the match's opening.")
    elif (receipt := table.receipts.get(1)) and receipt.hex() != proof.opening.leaf["hash"]:
        raise Unverified("rewritten_match", "The public log has another opening than this client was shown.")


def _as_written(text: str) -> str:
    """An editor may have added a BOM, other line endings, or spaces."""
    return "".join(f"{line.strip()}\n" for line in text.removeprefix("\ufeff").strip().splitlines())
