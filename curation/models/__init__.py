from curation.models.articles import Article, Author
from curation.models.audits import Audit, AuditItem
from curation.models.author_joins import AuthorJoin
from curation.models.batches import Assignment, Batch
from curation.models.codebook import Code, CodeChange
from curation.models.codings import Coding, Relation
from curation.models.decisions import Claim, Decision, Mention
from curation.models.doubts import Doubt
from curation.models.focus import Finding, FocusAnswer, FocusReading, FocusRules, Maker, Term, TermChange
from curation.models.gold import GoldCluster, GoldScope, GoldSearch, GoldStep, Measurement
from curation.models.h_indices import HIndex
from curation.models.investigators import InvestigatorAnswer, InvestigatorSource
from curation.models.jobs import Job, Worker
from curation.models.names import Cluster, Name
from curation.models.people import Invitation, Role, SignInAttempt, User
from curation.models.questions import Question
from curation.models.recoding import Readjudication, Recoding
from curation.models.registry import Registry, RegistryIndex, RegistryRecord
from curation.models.runs import Dyad, Placement, Run
from curation.models.settlements import Settlement
from curation.models.study import Study
from curation.models.tokens import Token
from curation.models.uploads import Upload, UploadedFile

__all__ = [
    "Article",
    "Assignment",
    "Audit",
    "AuditItem",
    "Author",
    "AuthorJoin",
    "Batch",
    "Claim",
    "Cluster",
    "Code",
    "CodeChange",
    "Coding",
    "Decision",
    "Doubt",
    "Dyad",
    "Finding",
    "FocusAnswer",
    "FocusReading",
    "FocusRules",
    "GoldCluster",
    "GoldScope",
    "GoldSearch",
    "GoldStep",
    "HIndex",
    "InvestigatorAnswer",
    "InvestigatorSource",
    "Invitation",
    "Job",
    "Maker",
    "Measurement",
    "Mention",
    "Name",
    "Placement",
    "Question",
    "Readjudication",
    "Recoding",
    "Registry",
    "RegistryIndex",
    "RegistryRecord",
    "Relation",
    "Role",
    "Run",
    "Settlement",
    "SignInAttempt",
    "Study",
    "Term",
    "TermChange",
    "Token",
    "Upload",
    "UploadedFile",
    "User",
    "Worker",
]  # fmt: skip
