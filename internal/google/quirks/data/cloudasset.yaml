holdings:
  evidence: judgment model-labelled
  none: [Feed, SavedQuery]
