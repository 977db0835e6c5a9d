"""Sending notifications as any part of the lobby does."""


def api_of(lobby):
    return next(api for service, api in lobby.runtime.apis if service.name == "NotificationService")


def store_of(lobby):
    return api_of(lobby).store


async def send(lobby, player, *notifications):
    async def notify(uow):
        for notification in notifications:
            uow.notify(player.player_id, notification)

    await store_of(lobby).transact([], notify)
