"""Write a brain or a scenario as a C# package."""
