package schema

// Kubernetes is the package whose types have a Kube.
const Kubernetes = "kubernetes"

// Kube says how a Kubernetes resource maps onto the API server.
type Kube struct {
	Group      string `json:"group,omitempty"` // empty for core
	Kind       string `json:"kind"`
	Plural     string `json:"plural"`
	Namespaced bool   `json:"namespaced,omitempty"`
	Patch      bool   `json:"patch,omitempty"` // the type owns some fields of an object, not the object
}
