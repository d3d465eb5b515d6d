"""From pictures to results: the Analyzer, its results and their overlay."""
