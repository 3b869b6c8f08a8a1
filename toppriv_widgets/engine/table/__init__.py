"""Reading files, typing columns, and saying what each is for."""
