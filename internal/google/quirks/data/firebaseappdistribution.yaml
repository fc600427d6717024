holdings:
  evidence: judgment model-labelled
  data: [Group]
  none: [Test, TestCase]
