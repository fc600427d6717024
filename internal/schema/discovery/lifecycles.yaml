# The collections that are not managed by plain create, get, update and delete,
# by API. Each serves every version that has its methods.
storage:
  objects: {lifecycle: media}
iam:
  projects.serviceAccounts.keys: {lifecycle: issued}
container:
  projects.locations.clusters: {lifecycle: cluster}
  projects.zones.clusters: {lifecycle: cluster}
serviceusage:
  services: {lifecycle: service, name: Service, write: services.enable, delete: services.disable}
secretmanager:
  projects.secrets.versions:
    {lifecycle: version, name: SecretVersion, write: projects.secrets.addVersion, delete: projects.secrets.versions.destroy}
  projects.locations.secrets.versions:
    lifecycle: version
    name: RegionalSecretVersion
    write: projects.locations.secrets.addVersion
    delete: projects.locations.secrets.versions.destroy
