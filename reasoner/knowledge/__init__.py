"""The knowledge base: loading, and the table from each verb and model kind to its engine."""
