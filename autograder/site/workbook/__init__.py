"""Make an assignment's page a workbook. Its scripts are in page/, and its Python in `labkit`."""
