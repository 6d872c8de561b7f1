"""A log as flat tables of hands, seats and decisions, and searching them."""
