"""What every layer shares: errors, limits, results and views."""
