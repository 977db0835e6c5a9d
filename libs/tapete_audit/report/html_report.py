"""The report as one HTML file, which loads nothing and runs nothing. Its markup is in `templates/`."""

import time

from jinja2 import Environment, PackageLoader, StrictUndefined

from tapete_audit.report.charts import pool_charts
from tapete_audit.report.report import UNPROVABLE, Report, counted, utc
from tapete_log.text import printable

MOST_ROWS = 200


def _shown(value: object) -> object:
    """Every value passes through here before it is escaped. A macro's markup, a subclass of str, is left alone."""
    return printable(value) if type(value) is str else value


def _thousands(number: float) -> str:
    return f"{number:,.2f}" if isinstance(number, float) else f"{number:,}"


_TEMPLATES = Environment(
    loader=PackageLoader("tapete_audit.report"),
    autoescape=True,
    finalize=_shown,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(counted=counted, thousands=_thousands, utc=utc)


def html_of(report: Report) -> str:
    return _TEMPLATES.get_template("report.html").render(
        report=report,
        made_at=round(time.time() * 1000),
        tables=report.shown_sheets(),
        unprovable=UNPROVABLE,
        charts=pool_charts(report.pools, MOST_ROWS),
        pool_count=len({point.pool for point in report.pools}),
        most_rows=MOST_ROWS,
    )
