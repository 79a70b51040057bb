"""The host of the topics: the knowledge base, reading and running statements, and the table of verbs."""
