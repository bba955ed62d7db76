"""Recipes that meet a target, and the specimens to make next.

`recipes.design` and `tradeoff.trade_off` take a `DesignRequest`; `suggestions.suggest` and
`plan.first_plan` return a `Batch`. They are imported from their own modules, so that a recipe
never waits for what only a batch needs.
"""
