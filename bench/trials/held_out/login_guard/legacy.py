"""Locks a user out after too many failed logins in a minute. Times are in seconds."""


class LoginGuard(object):
    def __init__(self, limit):
        if limit < 1:
            raise ValueError("limit must be at least 1")
        self._limit = limit
        self._now = 0
        self._failures = []  # (user, time)
        self._locks = []  # (user, until), kept after they end

    def _until(self, user):
        until = 0
        for name, end in self._locks:
            if name == user:
                until = end
        return until

    def attempt(self, user, ok, now):
        if user == "":
            raise ValueError("empty user")
        if now < self._now:
            raise ValueError("time went backwards")
        self._now = now
        user = user.lower()
        if now < self._until(user):
            return "locked"
        others = [row for row in self._failures if row[0] != user]
        if ok:
            self._failures = others
            return "welcome"
        self._failures.append((user, now))
        recent = 0
        for name, when in self._failures:
            if name == user and now - when < 60:
                recent += 1
        if recent < self._limit:
            return "denied"
        length = 30
        for name, _ in self._locks:
            if name == user and length < 120:
                length *= 2
        self._locks.append((user, now + length))
        self._failures = others
        return "locked"

    def wait(self, user):
        left = self._until(user.lower()) - self._now
        return left if left > 0 else 0

    def unlock(self, user):
        if self.wait(user) == 0:
            raise LookupError("not locked")
        self._locks = [row for row in self._locks if row[0] != user.lower()]

    def locked(self):
        names = []
        for name, end in self._locks:
            if end > self._now:
                names.append(name)
        names.sort()
        return names
