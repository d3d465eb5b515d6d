"""Reading the letters of fingerspelled words."""
