"""Prove that an action never wins, by evaluating a `Program` over intervals."""
