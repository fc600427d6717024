versions:
  v1alpha1:
    types:
      Occurrence:
        - evidence: terraform google_container_analysis_occurrence
          immutable: [noteName]
