"""The statistics. Nothing here knows of files, pictures or widgets."""
