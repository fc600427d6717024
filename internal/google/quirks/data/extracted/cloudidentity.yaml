types:
  Group:
    evidence: terraform google_cloud_identity_group
    immutable: [groupKey]
    also:
      - evidence: discovery Group.labels
        conventions: {freeLabels: []}
  Membership:
    evidence: terraform google_cloud_identity_group_membership
    unordered: [roles]
    also:
      - evidence: judgment model-labelled
        createOnly: [roles]
  Policy:
    evidence: terraform google_cloud_identity_policy
    immutable: [policyQuery]
    update: {whole: true}
versions:
  v1:
    types:
      Group:
        evidence: discovery groups.patch
        update: {paths: [description, displayName, labels]}
      Membership:
        evidence: terraform google_cloud_identity_group_membership
        not: {required: [preferredMemberKey]}
  v1beta1:
    types:
      Group:
        evidence: discovery groups.patch
        update: {paths: [description, displayName, dynamicGroupMetadata, labels, posixGroups]}
      Membership:
        evidence: terraform google_cloud_identity_group_membership
        exclusive: [[memberKey, preferredMemberKey]]
