"""What each sentence of an abstract does: states a fact, a goal, a method, a result, and so on."""

from linking.text.discourse.model import LABELS, SECTIONS
from linking.text.discourse.tagger import Sentence, tag

__all__ = ["LABELS", "SECTIONS", "Sentence", "tag"]
