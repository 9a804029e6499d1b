"""`Crowd`: many minds of one brain, held as arrays."""
