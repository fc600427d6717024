collections:
  folders.policies: {id: fullName}
  organizations.customConstraints: {id: fullName}
  organizations.policies: {id: fullName}
  projects.policies: {id: fullName}
