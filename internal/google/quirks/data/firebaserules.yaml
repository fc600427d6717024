holdings:
  evidence: judgment model-labelled
  none: [Release, Ruleset]
