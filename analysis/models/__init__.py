from analysis.models.agreement import AgreementReport
from analysis.models.bundle import Bundle
from analysis.models.definitions import DefinitionChange, TieDefinition
from analysis.models.influence import NULL_MODELS, Efficiency, InfluenceRun

__all__ = [
    "NULL_MODELS",
    "AgreementReport",
    "Bundle",
    "DefinitionChange",
    "Efficiency",
    "InfluenceRun",
    "TieDefinition",
]
