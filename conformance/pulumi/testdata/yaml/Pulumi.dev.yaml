config:
  google-native:project: demo-project
