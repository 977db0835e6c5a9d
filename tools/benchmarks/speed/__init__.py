"""The services under load: `make bench`. `docs/performance.md` has the method and the figures."""
