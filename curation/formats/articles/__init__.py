"""Publishers' and databases' files of articles, each read into the same records."""
