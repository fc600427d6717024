holdings:
  evidence: judgment model-labelled
  none: [CustomClass, PhraseSet]
