collections:
  projects.locations.applications.authorizedCertificates: {evidence: judgment, name: ApplicationAuthorizedCertificate}
  projects.locations.applications.domainMappings: {evidence: judgment, name: ApplicationDomainMapping}
  apps.authorizedCertificates: {evidence: judgment, name: AuthorizedCertificate}
  apps.domainMappings: {evidence: judgment, name: DomainMapping}

holdings:
  evidence: judgment model-labelled
  data: [App]
  none: [ApplicationAuthorizedCertificate, ApplicationDomainMapping, AuthorizedCertificate, DomainMapping, IngressRule, Version]
