holdings:
  evidence: judgment model-labelled
  none: [Key]
