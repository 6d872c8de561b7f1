"""What the environments share: observations, action menus, spots, pictures and tables."""
