package schema

// Part says how to manage something that the API treats as a piece of its parent, such as
// a network's peering. The type's Get, Patch and Delete are virtual, and these calls stand for them.
type Part struct {
	Read Call `json:"read" yaml:"read"`
	// In is the dotted path of the list, in the reply to Read, that holds the part. Without it, the reply is the only candidate.
	In string `json:"in,omitempty" yaml:"in"`
	// Under is the field of a candidate that holds the part, if it is wrapped.
	Under string `json:"under,omitempty" yaml:"under"`
	// Key gives, for each field that tells the part from its neighbors, a template of its value.
	Key map[string]string `json:"key,omitempty" yaml:"key"`
	// Plain says that the list holds strings. Each then stands for an object with the one field of Key.
	Plain bool `json:"plain,omitempty" yaml:"plain"`
	// Renamed maps a field to its name on the wire, where that would clash with the parent's argument.
	Renamed map[string]string `json:"renamed,omitempty" yaml:"renamed"`
	// Shown gives the dotted path at which a read shows a field, where that is not its name.
	Shown map[string]string `json:"shown,omitempty" yaml:"shown"`

	Add    Call `json:"add" yaml:"add"`
	Change Call `json:"change,omitzero" yaml:"change"`
	Remove Call `json:"remove,omitzero" yaml:"remove"`
	// Rewrites says that the three are the parent's update, which takes the whole list.
	Rewrites bool `json:"rewrites,omitempty" yaml:"rewrites"`
	// IfMatch says that a rewrite takes the parent's etag in a header.
	IfMatch bool `json:"ifMatch,omitempty" yaml:"ifMatch"`
	// Always says that the parent has the part from the start. It is then a singleton, and Change is its only write.
	Always bool `json:"always,omitempty" yaml:"always"`
}

// Call is a use of a method. In its templates {x} is a variable of the type's SelfPath,
// and {xNumber} the number of the project that x names.
type Call struct {
	Method string            `json:"method" yaml:"method"`
	Path   string            `json:"path" yaml:"path"` // follows the API's RootURL and ServicePath
	Query  map[string]string `json:"query,omitempty" yaml:"query"`
	Body   map[string]string `json:"body,omitempty" yaml:"body"` // by dotted path
	// As is the path in the request that takes the part, or WholeRequest.
	As string `json:"as,omitempty" yaml:"as"`
}

// WholeRequest is the As of a call whose request is the part itself.
const WholeRequest = "."

// Methods returns the key of every method that the type names.
func (r *REST) Methods() []string {
	named := []string{r.Create, r.Get, r.List, r.Patch, r.Put, r.Delete, r.Write}
	if p := r.Part; p != nil {
		named = append(named, p.Read.Method, p.Add.Method, p.Change.Method, p.Remove.Method)
	}
	var keys []string
	for _, key := range named {
		if key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// IsSingleton reports whether the object is always there, so that its update stands in for a create.
func (r *REST) IsSingleton() bool {
	return r.IDStyle == IDOfParent && (r.Part == nil || r.Part.Always)
}
