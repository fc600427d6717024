holdings:
  evidence: judgment model-labelled
  data: [Model, Product]
  none: [Control, ServingConfig]
