class Refused(Exception):
    """A request that changes nothing. Its message is written for the person who made it."""


class Stale(Refused):
    """What the person saw has changed since."""
