types:
  Product:
    evidence: discovery projects.locations.products.patch
    update: {paths: [description, displayName]}
  ProductSet:
    evidence: discovery projects.locations.productSets.patch
    update: {paths: [displayName]}
