collections:
  projects.metricDescriptors: {id: body, idArg: type}
