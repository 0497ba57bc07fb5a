"""Which of a list's terms an article studies, and which it only mentions (Jimeno Yepes, Albahem and Verspoor, 2021).

terms = TermList([("D1", "aspirin"), ("D1", "acetylsalicylic acid")])
for found in read_terms(title, abstract, terms):
    print(found.id, RuleSet.shipped().judge(found.items).reason)
"""

from linking.text.focus.items import Found, read_terms
from linking.text.focus.mentions import Mention
from linking.text.focus.rules import HeldOut, Rule, RuleSet, Verdict
from linking.text.focus.terms import TermList
from linking.text.focus.training import retrain

__all__ = ["Found", "HeldOut", "Mention", "Rule", "RuleSet", "TermList", "Verdict", "read_terms", "retrain"]
