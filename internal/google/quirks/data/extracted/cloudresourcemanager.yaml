types:
  Folder:
    evidence: discovery folders.patch
    update: {paths: [displayName]}
  TagKey:
    evidence: terraform google_tags_tag_key
    immutable: [purpose, purposeData]
    limits: {parent: 1}
  TagValue:
    evidence: terraform google_tags_tag_value
    limits: {parent: 1}
