holdings:
  evidence: judgment model-labelled
  data: [Product, ProductSet, ReferenceImage]
