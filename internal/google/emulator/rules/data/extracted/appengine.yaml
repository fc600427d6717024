types:
  Version:
    - evidence: terraform google_app_engine_standard_app_version
      immutable: [appEngineApis, appEngineBundledServices]
