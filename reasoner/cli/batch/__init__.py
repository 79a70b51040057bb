"""`--each`: many files, each in its own untrusted knowledge base, on this machine or a cluster."""
