"""Write a `Program` as C#. The selection procedure, which is the same for every brain, is in `runtime`."""
