"""ELAN's annotation format, EAF: read whole, and added to without loss."""
