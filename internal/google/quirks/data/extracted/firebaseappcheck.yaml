types:
  DebugToken:
    evidence: terraform google_firebase_app_check_debug_token
    secret: [token]
  RecaptchaV3Config:
    evidence: terraform google_firebase_app_check_recaptcha_v3_config
    secret: [siteSecret]
  ResourcePolicy:
    evidence: terraform google_firebase_app_check_resource_policy
    not: {required: [enforcementMode]}
