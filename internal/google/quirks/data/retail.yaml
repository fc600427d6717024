holdings:
  evidence: judgment model-labelled
  data: [Model, Product]
  none: [MerchantCenterAccountLink,
    Control, ServingConfig]
