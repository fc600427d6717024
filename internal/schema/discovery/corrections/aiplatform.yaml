collections:
  projects.locations.featureGroups.features: {name: FeatureGroupFeature}
  projects.locations.featurestores.entityTypes.features: {name: FeatureStoreFeature}
