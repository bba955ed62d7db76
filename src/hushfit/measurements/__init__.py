"""Files of sound measurements: room levels, spectra, and recipes with their bands."""
