kinds:
  # The default database comes with the project.
  databases: {assumed: true}
