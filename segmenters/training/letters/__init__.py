"""How a reader is made: from invented words first, then also from the real words that it finds, in rounds."""
