"""Complete fitters: they check their input, choose their own start and know when to stop."""
