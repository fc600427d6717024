types:
  AttributeDefinition:
    - evidence: discovery projects.locations.datasets.consentStores.attributeDefinitions.patch
      maskPaths: [allowedValues, consentDefaultValues, dataMappingDefaultValue, description]
  Consent:
    - evidence: discovery projects.locations.datasets.consentStores.consents.patch
      maskPaths: [consentArtifact, metadata, policies, userId]
  ConsentStore:
    - evidence: discovery projects.locations.datasets.consentStores.patch
      maskPaths: [defaultConsentTtl, enableConsentCreateOnUpdate, labels]
  Dataset:
    - evidence: terraform google_healthcare_dataset
      immutable: [encryptionSpec]
  Message:
    - evidence: discovery projects.locations.datasets.hl7V2Stores.messages.patch
      maskPaths: [labels]
  UserDataMapping:
    - evidence: discovery projects.locations.datasets.consentStores.userDataMappings.patch
      maskPaths: [dataId, resourceAttributes, userId]
