"""Write a brain or a scenario as C#. What is the same for every brain is in `runtime`, as C# source."""
