types:
  Parameter:
    evidence: terraform google_parameter_manager_parameter
    immutable: [format]
  Version:
    evidence: terraform google_parameter_manager_regional_parameter_version
    secret: [payload.data]
