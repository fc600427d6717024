types:
  AppDispatchRules:
    evidence: terraform google_app_engine_application_url_dispatch_rules
    limits: {parent: 1}
  ApplicationDomainMapping:
    evidence: terraform google_app_engine_domain_mapping
    limits: {parent: 1}
    update: {deep: [sslSettings.certificateId]}
  DomainMapping:
    evidence: terraform google_app_engine_domain_mapping
    limits: {parent: 1}
    update: {deep: [sslSettings.certificateId]}
  IngressRule:
    evidence: terraform google_app_engine_firewall_rule
    limits: {parent: 1}
  Service:
    evidence: terraform google_app_engine_service_network_settings
    limits: {parent: 1}
    also:
      - evidence: terraform google_app_engine_service_split_traffic
        limits: {parent: 1}
  Version:
    evidence: terraform google_app_engine_flexible_app_version
    limits: {parent: 1}
    unordered: [inboundServices]
    unread: [betaSettings, envVariables, deployment, entrypoint]
    also:
      - evidence: terraform google_app_engine_standard_app_version
        immutable: [appEngineApis, appEngineBundledServices]
        limits: {parent: 1}
        unordered: [inboundServices, appEngineBundledServices]
        unread: [threadsafe, envVariables]
versions:
  v1:
    types:
      ApplicationDomainMapping:
        evidence: terraform google_app_engine_domain_mapping
        update: {deep: [sslSettings.sslManagementType]}
      DomainMapping:
        evidence: terraform google_app_engine_domain_mapping
        update: {deep: [sslSettings.sslManagementType]}
  v1beta:
    types:
      ApplicationDomainMapping:
        evidence: terraform google_app_engine_domain_mapping
        update: {deep: [sslSettings.sslManagementType]}
      DomainMapping:
        evidence: terraform google_app_engine_domain_mapping
        update: {deep: [sslSettings.sslManagementType]}
