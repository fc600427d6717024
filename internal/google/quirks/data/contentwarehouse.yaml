holdings:
  evidence: judgment model-labelled
  data: [Document]
  none: [DocumentSchema, RuleSet, SynonymSet]
