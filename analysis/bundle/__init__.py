"""The replication bundle: one archive that holds what a paper rests on, and names none of its coders."""
