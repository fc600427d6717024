holdings:
  evidence: judgment model-labelled
  data: [Api, ApiHubInstance, Attribute, Instance, Plugin, Spec, Version]
  none: [Curation, Dependency, Deployment, ExternalApi, HostProjectRegistration, Operation, RuntimeProjectAttachment]
