"""The native kernel that decides for a `Crowd`, compiled with LLVM."""
