"""`opgen breaking`: compares specs with their earlier versions."""
