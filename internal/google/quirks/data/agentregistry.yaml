holdings:
  evidence: judgment model-labelled
  data: [Skill]
  none: [Binding, Revision, Service]
