types:
  Product:
    - evidence: discovery projects.locations.products.patch
      maskPaths: [description, displayName]
  ProductSet:
    - evidence: discovery projects.locations.productSets.patch
      maskPaths: [displayName]
