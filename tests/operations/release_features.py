"""The part of a release's data that 0.1.0 lacks: three players and the staff use each feature that stores something."""

import asyncio
import json

from tapete.v1.reports_pb2 import REPORT_REASON_ABUSE as ABUSE
from tapete.v1.staff_pb2 import AddStaffTokenRequest
from tapete_cli.demo_players import play_as_bot
from tapete_client import prove, save_seal, tournament_terms
from tapete_lobby.own_data.json_pieces import fields_of
from tapete_runtime.auth.tokens import Role
from tapete_runtime.clock import moment, now_ms
from testkit.harness import eventually, refusal, seated
from tests.economy.players import GAME, STAKE, in_history
from tests.lobby.operations.desk import listed, lost_by
from tests.lobby.tournaments.organiser import play

WHY = "for the año's record"
YEAR_S = 365 * 86_400


async def regulars_of(system, names=("Ana", "Ben")):
    regulars = [system.client() for _ in names]
    for each, name in zip(regulars, names, strict=True):
        await each.sign_in_guest(f"the device of {name}, a regular")
    return regulars


async def hold_cup(system):
    """Ana and Ben pay 100 each, and play its one match."""
    ana, ben = await regulars_of(system)
    terms = tournament_terms("knockout", GAME, seats=2, entry=100, most_entrants=2, rake=1000)
    await system.operator().tournaments.create("cup", terms, WHY)
    for each in (ana, ben):
        await each.tournaments.enter("cup")
    await play([ana, ben])
    await ana.tournaments.result("cup")


async def use_features(system, folder, witness_key):
    """Gives the support desk's token. Ana's proof and seal of a match go into `folder`."""
    ana, ben, cai = await regulars_of(system, ("Ana", "Ben", "Cai"))
    operator = system.operator()
    for name, value in {"money.reward": "25", "money.top_up": "300", "games.tute.rake": "3%"}.items():
        await operator.settings.change(name, value, WHY)
    token = system.tokens.issue(Role.SUPPORT, "sam", 100 * YEAR_S, token_id="0123456789abcdef")
    await operator.call(operator.staff.stub.AddStaffToken, AddStaffTokenRequest(token=token, why=WHY))
    await _holder_of(system, token).refund(await lost_by(ben, ana), ben.player_id, WHY)
    await refusal(operator.adjust(cai.player_id, -20_000, WHY))
    await operator.adjust(cai.player_id, -9950, WHY)
    await cai.claim_top_up()
    await _beat_the_bots(cai)

    await ana.set_display_name("Ana Núñez")
    await ana.profiles.set_avatar(7)
    await ana.limits.set_stake(5000)
    await ana.friends.request(await ben.friends.code())
    await ben.friends.accept(ana.player_id)
    await ana.friends.set_presence_hidden(True)
    tables = await seated([ana, cai], GAME, STAKE)
    await cai.chat.say(tables[0].id, "¡Tramposa!")
    await ana.chat.say(tables[0].id, "No.")
    await ana.reports.file(cai.player_id, ABUSE, table_id=tables[0].id, comment="rude")
    await asyncio.gather(*map(play_as_bot, tables))
    await in_history(ana, tables[0].id)
    (await prove(ana, tables[0], witnesses=[witness_key])).save(folder / "match.tlog-proof")
    save_seal(tables[0], folder / "seals.json")
    await ana.chat.mute(cai.player_id)
    await ana.block(cai.player_id)

    await operator.suspend_player(cai.player_id, WHY)
    await operator.pause_game("hearts", WHY)
    await operator.notifications.announce("Welcome", WHY)
    await operator.tournaments.schedule("quick", tournament_terms("knockout", "tute", most_entrants=8), WHY)
    return token


def _holder_of(system, token):
    client = system.client()
    client.token = token
    return client


async def _beat_the_bots(player):
    async def has_won():
        await play_as_bot(table := await player.join(GAME, seats=2, bots=True))
        return list(table.ending.winners) == [table.seat]

    await eventually(has_won)


async def wait_at_private_table(system):
    """Ana hosts one, and invites Ben. Gives her task."""
    ana, ben = await regulars_of(system)
    codes = asyncio.Queue()
    hosting = asyncio.create_task(ana.host("brisca", on_code=codes.put_nowait))
    await ana.private_tables.invite(await codes.get(), ben.player_id)
    return hosting


async def answers_of(system, token):
    """What the API says of it all, as JSON. Add answers freely, but keep those that a release has stored."""
    (ana, ben), operator, support = await regulars_of(system), system.operator(), _holder_of(system, token)
    (report,) = await listed(support.reports.all())
    today = moment(now_ms())[:10]
    answers = {
        "report": await support.reports.get(report.id),
        "cup": await ana.tournaments.get("cup"),
        "schedules": list(await operator.tournaments.schedules()),
        "leaderboard": await ana.leaderboard(GAME),
        "announcements": list(await operator.notifications.announcements()),
        "staff": await listed(operator.staff.tokens()),
        "changes": await listed(support.staff.changes()),
        "settings": {each.name: each.value for each in await support.settings.all() if each.changed_by},
        "figures": await support.figures.of_days(today, today),
        "feed": list(await operator.read_feed()),
        "paused": list((await operator.status()).paused_games),
        "webhooks": [[each.position, each.behind] for each in await operator.webhooks.all()],
        "pruned": (await operator.retention()).pruned_through,
        "Cai": await support.inspect_player(report.player_id),
        "Cai's statement": await listed(support.statement(report.player_id)),
    }
    for name, player in {"Ana": ana, "Ben": ben}.items():
        answers[name] = json.loads("".join(await listed(player.own_data.pieces())))
        del answers[name]["made_ms"]
    return json.loads(json.dumps(answers, default=fields_of))
