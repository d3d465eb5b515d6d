"""Work on stored footage: importing and exporting sessions, training and evaluation."""
