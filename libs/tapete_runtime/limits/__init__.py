"""The measures that limits rest on: what work costs, and how long a connection has gone unused."""
