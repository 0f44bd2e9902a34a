"""Locks a user out after too many failed logins in a minute. Times are in seconds."""

from collections import defaultdict

_LOCK_SECONDS = (30, 60, 120)


class _Account:
    def __init__(self):
        self.failures, self.strikes, self.until = [], 0, 0

    def fail(self, now, limit):
        self.failures = [when for when in self.failures if when > now - 60] + [now]
        if len(self.failures) >= limit:
            self.until = now + _LOCK_SECONDS[min(self.strikes, 2)]
            self.strikes += 1
            self.failures = []


class LoginGuard:
    def __init__(self, limit):
        if limit <= 0:
            raise ValueError("limit must be at least 1")
        self._limit, self._clock = limit, 0
        self._accounts = defaultdict(_Account)

    def attempt(self, user, ok, now):
        if not user:
            raise ValueError("empty user")
        if now < self._clock:
            raise ValueError("time went backwards")
        self._clock = now
        account = self._accounts[user.lower()]
        if account.until <= now:
            if ok:
                account.failures.clear()
                return "welcome"
            account.fail(now, self._limit)
        return "locked" if self.wait(user) else "denied"

    def wait(self, user):
        return max(0, self._accounts[user.lower()].until - self._clock)

    def unlock(self, user):
        if not self.wait(user):
            raise LookupError("not locked")
        del self._accounts[user.lower()]

    def locked(self):
        return sorted(name for name, account in self._accounts.items() if account.until > self._clock)
