from analysis.models.agreement import AgreementReport

__all__ = ["AgreementReport"]
