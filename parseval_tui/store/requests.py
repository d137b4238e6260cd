"""Requests made against a daily limit, counted across runs and processes."""

from parseval_tui.store.store import Store

DAY_S = 86_400


def take_request(store: Store, account: str, limit: int, now: float) -> bool:
    """Count one request, unless the last 24 hours already hold `limit`.

    Providers start their day in different time zones; a rolling day is within all of them.
    """
    with store.writing() as connection:
        connection.execute(
            "DELETE FROM requests WHERE account = ? AND time <= ?", (account, now - DAY_S)
        )
        sql = "SELECT count(*) FROM requests WHERE account = ?"
        if connection.execute(sql, (account,)).fetchone()[0] >= limit:
            return False
        connection.execute("INSERT INTO requests VALUES (?, ?)", (account, now))
        return True
