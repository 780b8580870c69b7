"""What runs in the forking parent, and confines its children."""
