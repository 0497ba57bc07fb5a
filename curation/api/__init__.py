"""The REST API and the reconciliation service: thin callers of the actions and queries that the pages use."""
