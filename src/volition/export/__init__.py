"""Write brains as a C library, or brains and scenarios as a C# package."""
