"""The situation that the designer sets up under Try, and what follows from it."""
