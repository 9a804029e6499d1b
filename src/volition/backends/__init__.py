"""Run a `Program`, or write it in another language. A back end knows no feature of the brain language."""
