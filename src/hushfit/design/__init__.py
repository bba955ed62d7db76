"""Recipes that meet a specification, and the specimens to make next.

`recipes.design`, `tradeoff.trade_off` and `suggestions.suggest` take a `request.Specification`,
which `problem.pose` reads against the models. `plan.first_plan` needs no model. They are imported
from their own modules, so that the calculator never waits for what only a search needs.
"""
