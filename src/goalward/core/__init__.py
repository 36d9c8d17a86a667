"""The ground task, its states, and the containers that search is built from."""
