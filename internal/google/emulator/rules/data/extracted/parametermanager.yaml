types:
  Parameter:
    - evidence: terraform google_parameter_manager_parameter
      immutable: [format]
