"""Sound insulation: from room levels to spectra, ratings and their physics."""
