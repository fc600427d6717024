holdings:
  evidence: judgment model-labelled
  data: [Consent, ConsentArtifact, ConsentStore, Dataset, DicomStore, FhirStore, Hl7V2Store, Message, UserDataMapping]
  none: [AttributeDefinition]
