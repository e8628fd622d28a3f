"""The read-only pages, the same whether they are served or written to a folder."""
