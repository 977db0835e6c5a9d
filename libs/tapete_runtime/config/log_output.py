"""Structured logs on standard error. A line about a match has its `table_id`, in every service."""

import logging
import sys

import structlog

from tapete_runtime.config.settings import Settings


def configure_logs(settings: Settings) -> None:
    as_text = settings.log_format == "text" or (settings.log_format == "auto" and sys.stderr.isatty())
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,  # without local variables, which can hold secrets
            structlog.dev.ConsoleRenderer(repr_native_str=True)
            if as_text
            else structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(settings.log_level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    # These report, with a traceback, each lost connection that our own lines tell of.
    for library in ("sqlalchemy.pool", "psycopg", "nats"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
