"""The demo's study. Every statement, person, journal and organisation in it is invented."""

from curation.demo.files import write_demo_files

__all__ = ["write_demo_files"]
