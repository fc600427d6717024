types:
  DebugToken:
    evidence: terraform google_firebase_app_check_debug_token
    secret: [token]
  ResourcePolicy:
    evidence: terraform google_firebase_app_check_resource_policy
    not: {required: [enforcementMode]}
