"""Find the files of a repository, and parse them into documents with positions."""
