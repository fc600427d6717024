holdings:
  evidence: judgment model-labelled
  data: [DataSource]
  none: [SearchApplication]
