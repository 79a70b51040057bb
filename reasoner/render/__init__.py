"""Results and their views, as text and as JSON."""
