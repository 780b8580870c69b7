"""The libraries that the workbooks and slides run on, fetched from their makers by npm and pip."""
