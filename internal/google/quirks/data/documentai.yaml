all: {evidence: terraform google_document_ai_processor, regionalHost: "{region}-documentai"}

holdings:
  evidence: judgment model-labelled
  data: [Processor, Schema, SchemaVersion]
