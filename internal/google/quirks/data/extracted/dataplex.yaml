types:
  AspectType:
    evidence: terraform google_dataplex_aspect_type
    not: {required: [metadataTemplate]}
  DataScan:
    evidence: terraform google_dataplex_datascan
    immutable: [data]
    not: {required: [dataQualitySpec.rules]}
  EntryLink:
    evidence: terraform google_dataplex_entry_link
    not: {required: ["entryReferences[*].type"]}
    update: {whole: true}
