"""A program's own data: typed relations, transactions, and the file that keeps them."""
