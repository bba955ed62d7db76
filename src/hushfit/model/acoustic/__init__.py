"""The parts of a model that are about sound."""
