"""Many minds of one brain, held as arrays, and the native kernel that chooses for them."""
