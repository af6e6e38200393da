"""The cases of testdata/operators/, and the outside values that they expect."""
