types:
  Repo:
    evidence: terraform google_sourcerepo_repository
    outputOnly: [url, size]
