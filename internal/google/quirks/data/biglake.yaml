holdings:
  evidence: judgment model-labelled
  data: [Catalog, Database, Table]
