"""`tapete admin`: changes to a running system, and keys, migrations and backups, which need no server."""

import typer

from tapete_cli.admin.people import players, reports, staff
from tapete_cli.admin.play import announcements, figures, games, matches, tournaments
from tapete_cli.admin.system import access, launch_checks, retention, running, services, stores, upgrade

app = typer.Typer(help="Look after a running system, its keys and its stores.", no_args_is_help=True)
for command in (
    staff.console,
    running.status,
    services.health,
    launch_checks.check,
    matches.tables,
    matches.table,
    matches.void,
    matches.matches,
    matches.moves,
    matches.losses,
    matches.refund,
    players.find,
    players.player,
    players.player_data,
    players.credit,
    players.debit,
    players.suspend,
    players.reinstate,
    reports.reports,
    reports.report,
    reports.close_report,
    players.reset_name,
    players.rename,
    players.delete_player,
    figures.figures,
    figures.winners,
    figures.pairs,
    figures.pair,
    announcements.announce,
    announcements.announcements,
    announcements.withdraw_announcement,
    games.pause,
    games.resume,
    games.pools,
    games.set_pool,
    games.rebuild_leaderboards,
    running.maintenance,
    running.webhooks,
    running.resume_webhook,
    services.parked,
    services.retry,
    services.changes,
    access.token,
    stores.migrate,
    stores.backup,
    stores.restore,
    stores.restored,
    retention.prune,
    running.settings,
    running.unset,
):
    app.command()(command)
app.command("set")(running.set_setting)
app.add_typer(staff.app, name="staff")
app.add_typer(access.keys, name="keys")
app.add_typer(tournaments.app, name="tournament")
app.add_typer(upgrade.app, name="upgrade")
