"""Every job on whole files: analysing, importing, exporting, training and evaluation."""
