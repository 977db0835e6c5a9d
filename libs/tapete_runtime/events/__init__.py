"""How events get from one service to another: the outbox, the bus and the consumer. And how jobs are woken."""
