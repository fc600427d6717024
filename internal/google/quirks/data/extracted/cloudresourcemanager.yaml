types:
  Folder:
    evidence: discovery folders.patch
    update: {paths: [displayName]}
  TagBinding:
    evidence: terraform google_tags_tag_binding
    limits: {parent: 1}
  TagKey:
    evidence: terraform google_tags_tag_key
    immutable: [purpose, purposeData]
    limits: {parent: 1}
  TagValue:
    evidence: terraform google_tags_tag_value
    limits: {parent: 1}
versions:
  v1:
    types:
      Lien:
        evidence: terraform google_resource_manager_lien
        outputOnly: [createTime]
