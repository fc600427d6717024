collections:
  projects.locations.applications.authorizedCertificates: {name: ApplicationAuthorizedCertificate}
  projects.locations.applications.domainMappings: {name: ApplicationDomainMapping}
  apps.authorizedCertificates: {name: AuthorizedCertificate}
  apps.domainMappings: {name: DomainMapping}
