holdings:
  evidence: judgment model-labelled
  data: [Category, DataDomain, DataProduct, DataScan, Entry, EntryGroup, Glossary, Lake, Term, Zone]
  none: [AspectType, Asset, Binding, DataAsset, EncryptionConfig, Entity, EntryLink, EntryType, MetadataFeed, MetadataJob,
    Partition, Task]
