"""The public log's tree, leaves, checkpoints and proofs, in the C2SP formats. `docs/public-log.md` describes them."""
