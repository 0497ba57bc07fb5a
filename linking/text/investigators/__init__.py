"""Where an article lists its investigators, and who they are. After Kim, Le and Thoma (2013)."""

from linking.text.investigators.finder import find_zones
from linking.text.investigators.names import names_in
from linking.text.investigators.zone import Found, Zone

__all__ = ["Found", "Zone", "find_zones", "names_in"]
