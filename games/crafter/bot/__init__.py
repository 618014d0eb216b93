"""A bot for Crafter. Its script finds goals and carries them out; Playcall chooses among them."""
