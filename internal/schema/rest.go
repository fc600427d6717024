package schema

import (
	"cmp"
	"strings"
)

// Google is the package whose types have a REST.
const Google = "google-native"

// Method is one call of a Google API.
type Method struct {
	Verb string `json:"verb"`
	// Path follows the API's RootURL and ServicePath. In it {x} stands for one
	// segment and {+x} for several. FlatPath spells those out, and is empty when it
	// is the same as Path.
	Path       string `json:"path"`
	FlatPath   string `json:"flatPath,omitempty"`
	PathParams Fields `json:"pathParams,omitempty"`
	Query      Fields `json:"query,omitempty"`    // a repeated parameter has a List type
	Request    string `json:"request,omitempty"`  // a key of API.Objects
	Response   string `json:"response,omitempty"` // likewise
	APIVersion string `json:"apiVersion,omitempty"`
	// Operation is set when the response is an operation to poll.
	Operation OperationStyle `json:"operation,omitempty"`
	// Virtual is set on a method that the API lacks. It gives a type's name a path, and is never sent.
	Virtual bool `json:"virtual,omitempty"`
}

// Flat returns the path with each segment spelled out.
func (m *Method) Flat() string { return cmp.Or(m.FlatPath, m.Path) }

// OperationStyle is how an operation reports its end.
type OperationStyle string

// The styles of operation.
const (
	LongRunning OperationStyle = "longrunning" // done is true
	Compute     OperationStyle = "compute"     // status is DONE, errors in error.errors; also Deployment Manager and Cloud SQL
	Container   OperationStyle = "container"   // status is DONE, errors in error or statusMessage
	DNS         OperationStyle = "dns"         // status is done
)

// REST says how a Google resource maps onto calls. Method names are keys of
// API.Methods, and are empty where the API has no such call. An argument goes to
// each query parameter that has its wire name and, unless it is flagged Parameter,
// into the body too.
type REST struct {
	Collection string `json:"collection"` // projects.secrets
	Create     string `json:"create"`
	Get        string `json:"get"`
	List       string `json:"list,omitempty"`
	Patch      string `json:"patch,omitempty"` // the general update with verb PATCH, whatever its name
	Put        string `json:"put,omitempty"`   // the general update with verb PUT or POST
	Delete     string `json:"delete,omitempty"`
	// Write stands in for Create in a lifecycle that has none: setIamPolicy, enable.
	Write string `json:"write,omitempty"`

	// CreatePath and SelfPath are the flat paths of Create and Get with each
	// placeholder renamed to the argument that fills it. The resource's own id is
	// {$id}: projects/{project}/zones/{zone}/reservations/{$id}.
	CreatePath string `json:"createPath"`
	SelfPath   string `json:"selfPath"`
	// Wrapper is the field of Create's request that holds the resource, if the
	// request is not the resource itself. The request's other fields are arguments.
	Wrapper string `json:"wrapper,omitempty"`

	IDStyle IDStyle `json:"idStyle"`
	// IDArg is the path among the arguments of the id that the client picks: name,
	// secretId, datasetReference.datasetId. It is never Required, since it has an
	// automatic default, and its type carries the pattern if the API states one.
	IDArg string `json:"idArg,omitempty"`
	// IDField is the path of the field of a read whose last segment is the id, if any is.
	IDField string `json:"idField,omitempty"`
	// Renamed maps an argument to its name on the wire, where the two differ.
	Renamed map[string]string `json:"renamed,omitempty"`

	Part *Part `json:"part,omitempty"`
	// Issued gives, for each secret output, its dotted path in the reply to Create.
	Issued map[string]string `json:"issued,omitempty"`
	// BeforeDelete holds the values that Put must give an issued object before Delete takes it.
	BeforeDelete map[string]string `json:"beforeDelete,omitempty"`
	// AccessList says that Get and Write are the target's own, and that its grants are in its field access.
	AccessList bool `json:"accessList,omitempty"`
}

// NameStandsForID reports whether the id has an argument of its own, such as topicId,
// and a read shows it in the name, which a program may then set instead.
func (r *REST) NameStandsForID() bool {
	top, _, _ := strings.Cut(r.IDArg, ".")
	return r.Create != "" && r.IDStyle != IDFromServer && r.IDField == "name" && top != "name"
}

// ParentMayGive reports whether an argument is part of the name of a parent that has an
// argument too, whose full name then gives it: the ring of a key's version, say.
func (r *REST) ParentMayGive(arg string) bool {
	parents, _, _ := strings.Cut(r.SelfPath, "{$id}")
	_, below, found := strings.Cut(parents, "{"+arg+"}")
	withoutPlaces := strings.NewReplacer("/locations/{location}", "", "/zones/{zone}", "", "/regions/{region}", "").Replace(below)
	return found && r.Create != "" && strings.Contains(withoutPlaces, "s/{")
}

// IDStyle is how a new resource gets its id.
type IDStyle string

// The ways of giving an id.
const (
	IDInQuery    IDStyle = "query"    // a parameter such as secretId
	IDInBody     IDStyle = "body"     // a short name in the resource
	IDInFullName IDStyle = "fullName" // the resource's name field, with its parents
	IDInWrapper  IDStyle = "wrapper"  // a field of the request beside the resource
	IDInPath     IDStyle = "path"     // the last segment of the create URL
	IDFromServer IDStyle = "server"
	IDOfParent   IDStyle = "parent" // it has none: the arguments of its path say which object it is
)
