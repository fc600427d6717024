types:
  Build:
    - evidence: terraform google_firebase_app_hosting_build
      exclusive: [[source.codebase, source.container]]
  Traffic:
    - evidence: terraform google_firebase_app_hosting_traffic
      exclusive: [[rolloutPolicy, target]]
