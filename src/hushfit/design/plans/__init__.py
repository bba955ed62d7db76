"""The runs of each kind of first plan, and what they can estimate. `design.plan` uses them."""
