holdings:
  evidence: judgment model-labelled
  none: [Sha]
  data: [AndroidApp, IosApp, WebApp]
