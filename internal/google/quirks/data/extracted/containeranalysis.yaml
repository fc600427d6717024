types:
  LocationNote:
    evidence: terraform google_container_analysis_note
    unordered: [relatedUrl, relatedNoteNames]
  LocationOccurrence:
    evidence: terraform google_container_analysis_occurrence
    limits: {parent: 1}
  Note:
    evidence: terraform google_container_analysis_note
    unordered: [relatedUrl]
  Occurrence:
    evidence: terraform google_container_analysis_occurrence
    limits: {parent: 1}
  ProviderNote:
    evidence: terraform google_container_analysis_note
    unordered: [relatedUrl]
versions:
  v1:
    types:
      LocationOccurrence:
        evidence: terraform google_container_analysis_occurrence
        unordered: [attestation.signatures]
      Note:
        evidence: terraform google_container_analysis_note
        unordered: [relatedNoteNames]
      Occurrence:
        evidence: terraform google_container_analysis_occurrence
        unordered: [attestation.signatures]
  v1alpha1:
    types:
      Occurrence:
        evidence: terraform google_container_analysis_occurrence
        immutable: [noteName]
  v1beta1:
    types:
      Note:
        evidence: terraform google_container_analysis_note
        unordered: [relatedNoteNames]
