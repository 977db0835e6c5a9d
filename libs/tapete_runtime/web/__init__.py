"""The web port: the socket, Connect and gRPC-Web. Their calls go through the same dispatcher as gRPC's."""
