"""A cron expression as an APScheduler trigger.

APScheduler's own counts weekdays from Monday, wants both day fields to match, and fires twice when the
clocks go back. cronsim does what Debian's cron does.
"""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from apscheduler.triggers.base import BaseTrigger  # type: ignore[import-untyped]
from cronsim import CronSim, CronSimError

from verifier.errors import UsageError

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
}


class Cron(BaseTrigger):  # type: ignore[misc]
    def __init__(self, expression: str, zone: str) -> None:
        self.expression = _NICKNAMES.get(expression.strip(), expression)
        try:
            self.zone = UTC if zone == "UTC" else ZoneInfo(zone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise UsageError(f"`{zone}` is not a time zone; write one such as UTC or Europe/Berlin") from None
        try:
            self.after(datetime.now(UTC))
        except (CronSimError, StopIteration) as error:
            raise UsageError(
                f"`{expression}` is not a cron expression ({str(error).lower() or 'it never fires'}); "
                "write minute, hour, day, month and weekday, such as `17 3 * * *`"
            ) from None

    def after(self, moment: datetime) -> datetime:
        # In the hour that the clocks repeat, the next time on the wall can lie in the past.
        times = (time.astimezone(UTC) for time in CronSim(self.expression, moment.astimezone(self.zone)))
        return next(time for time in times if time > moment)

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return self.after(previous_fire_time or now)

    def __str__(self) -> str:
        return f"`{self.expression}` ({self.zone})"
