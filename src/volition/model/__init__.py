"""The frozen parts that a brain is made of. They check themselves, and hold no state."""
