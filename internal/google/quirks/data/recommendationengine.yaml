holdings:
  evidence: judgment model-labelled
  data: [CatalogItem]
