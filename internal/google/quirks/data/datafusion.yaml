holdings:
  evidence: judgment model-labelled
  none: [DnsPeering]
  data: [Instance]
