"""Builds the shipped nod and shake tiers, from invented head movement."""
