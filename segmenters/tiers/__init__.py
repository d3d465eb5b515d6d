"""What a tier is, and how its votes become spans."""
