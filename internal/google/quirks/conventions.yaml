# What most of Google's APIs have in common, beyond what their documents say. The evidence is
# our own judgement, from the Discovery documents and the recordings. A rule file replaces any
# of these keys under `conventions`, for one type or for all.

# The fields of a read that hold the object's own URL.
linkFields: [selfLink, self]
# Collections that links spell in another way than the type's path. GKE's links say zones.
collectionAliases: {zones: locations}
# The fields that differ between an object and a later one with the same name.
incarnationFields: [id, uid, uniqueId, createTime, creationTimestamp, timeCreated]
# The inputs that hold a project, by its id or its number.
projectFields: [project]
# The endings of the enum values that leave the choice to the service.
unspecifiedSuffixes: [_UNSPECIFIED]
# What a read may show for a field once it is unset.
defaultWords: [DEFAULT]
# The values of a get's `view` that show every field. BUCKET_VIEW_FULL counts as FULL.
fullViews: [FULL]
# The parameters or request fields that take an update's mask.
maskFields: [updateMask, fieldMask]
# A create may want a part of its path again under a longer name: project as projectId.
repeatSuffixes: [Id]
# Where an operation names the object that it makes.
operationTargets: [targetLink, metadata.target, metadata.name, targetId]
# The values of `status`, in any case, in an operation that has ended.
operationDone: [DONE]
# The fields that explain a failed operation whose error has no message.
operationMessages: [statusMessage, httpErrorMessage]
# The maps that take any key. If `labels` is one, and the server picks the name, a create adds the label that recovery looks for.
freeLabels: [labels]
# The other places of an object's own labels. Default labels go to the first of these that a type has, or else to a free map.
userLabels: [userLabels, resourceLabels, settings.userLabels, metadata.labels]
# The rule for an automatic name where the API states none, from RFC 1035.
namePattern: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'
# The input whose config.content lists resources in Deployment Manager's format. An update deletes those that it drops.
deploymentTarget: target
