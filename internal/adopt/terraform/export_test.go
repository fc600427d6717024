package terraform

var NewWorkspace = newWorkspace
