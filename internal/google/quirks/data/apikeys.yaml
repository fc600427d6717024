types:
  Key:
    evidence: discovery its delete method
    gone: {deleteTime: ["*"]}
    holdsName: 30 days

holdings:
  evidence: judgment model-labelled
  none: [Key]
