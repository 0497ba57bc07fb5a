"""The whole study in one file, and back. It names no model, so it takes in every app's tables as they come."""
