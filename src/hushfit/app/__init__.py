"""The local web app. It turns requests into library calls, and holds no logic of its own."""
