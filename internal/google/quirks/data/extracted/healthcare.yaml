types:
  AttributeDefinition:
    evidence: discovery projects.locations.datasets.consentStores.attributeDefinitions.patch
    update: {paths: [allowedValues, consentDefaultValues, dataMappingDefaultValue, description]}
  Consent:
    evidence: discovery projects.locations.datasets.consentStores.consents.patch
    update: {paths: [consentArtifact, metadata, policies, userId]}
  ConsentStore:
    evidence: discovery projects.locations.datasets.consentStores.patch
    update: {paths: [defaultConsentTtl, enableConsentCreateOnUpdate, labels]}
  Dataset:
    evidence: terraform google_healthcare_dataset
    immutable: [encryptionSpec]
    sticky: [encryptionSpec]
  Hl7V2Store:
    evidence: terraform google_healthcare_hl7_v2_store
    update: {deep: [parserConfig.allowNullHeader, parserConfig.segmentTerminator, parserConfig.schema]}
  Message:
    evidence: discovery projects.locations.datasets.hl7V2Stores.messages.patch
    update: {paths: [labels]}
  UserDataMapping:
    evidence: discovery projects.locations.datasets.consentStores.userDataMappings.patch
    update: {paths: [dataId, resourceAttributes, userId]}
