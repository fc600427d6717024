package provider

// Defaults say where a resource goes when it does not say so itself, by the names of the
// provider's settings: project, region, zone, namespace. A stack records them, and the engine
// then passes them as settings, so that a change of environment moves nothing.
type Defaults map[string]string
