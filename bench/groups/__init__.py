"""The groups of workloads that run.py times, one a module. `programs` takes in `applications`."""
