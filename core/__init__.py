"""What every layer shares: the error type, values and safe files."""
