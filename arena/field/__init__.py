"""How players play: their statistics, their styles and the field that they make up."""
