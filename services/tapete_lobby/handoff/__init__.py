"""The lobby's calls to the wallet and the table service: holding stakes, and opening tables."""
