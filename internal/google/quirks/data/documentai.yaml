holdings:
  evidence: judgment model-labelled
  data: [Processor, Schema, SchemaVersion]
