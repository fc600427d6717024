versions:
  v1:
    types:
      Attestor:
        evidence: terraform google_binary_authorization_attestor
        immutable: [userOwnedGrafeasNote.noteReference]
