types:
  ProjectPolicy:
    evidence: terraform google_binary_authorization_policy
    unordered: [clusterAdmissionRules.*.requireAttestationsBy, defaultAdmissionRule.requireAttestationsBy]
versions:
  v1:
    types:
      Attestor:
        evidence: terraform google_binary_authorization_attestor
        immutable: [userOwnedGrafeasNote.noteReference]
