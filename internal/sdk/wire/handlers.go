package wire

import "github.com/purlin-iac/purlin/internal/value"

// ToHandlers is a message to a program that is started for its handlers. One field is set.
//
// Open takes the place of Start, and makes an older runtime exit. The program does not run its function.
// It sends Types, and then answers each Handle, in any order, until the engine closes the pipe.
type ToHandlers struct {
	Open   *Open   `json:"open,omitempty"`
	Handle *Handle `json:"handle,omitempty"`
	Cancel *int    `json:"cancel,omitempty"` // the Call of a Handle
}

// FromHandlers is a message from such a program, after its Hello. One field is set.
type FromHandlers struct {
	Types   []Type   `json:"types,omitempty"`
	Handled *Handled `json:"handled,omitempty"`
}

// Open says which stack the handlers serve.
type Open struct {
	Project string `json:"project"`
	Stack   string `json:"stack"`
}

// GoPackage starts the token of every type that is written in Go.
const GoPackage = "go"

// Method names a handler.
type Method string

// The handlers. Update and Recover are optional.
const (
	Create  Method = "Create"
	Read    Method = "Read"
	Update  Method = "Update"
	Delete  Method = "Delete"
	Recover Method = "Recover"
)

// Type describes a type that the program registers.
type Type struct {
	Token  string `json:"token"`
	Source string `json:"source"`
	// Problem says why the type cannot be used. Nothing below is then to be trusted.
	Problem *Problem `json:"problem,omitempty"`
	// Methods gives the file and line of each handler that the type has.
	Methods map[Method]string `json:"methods"`
	Fields  []Field           `json:"fields"`
	// Paths are those of all inputs and of the struct fields inside them, with wildcards for lists and maps.
	Paths []value.Path `json:"paths,omitempty"`
	// Secret and Replace are the paths with those tags.
	Secret  []value.Path `json:"secret,omitempty"`
	Replace []value.Path `json:"replace,omitempty"`
	TypeOptions
}

// TypeOptions are what a program says of a type beside its struct.
type TypeOptions struct {
	NoData bool `json:"noData,omitempty"`
	// ReadTimeout is in nanoseconds, and zero for the default.
	ReadTimeout int64 `json:"readTimeout,omitempty"`
}

// Role says where the value of a field comes from.
type Role string

// The roles.
const (
	Input   Role = "input"
	Output  Role = "output"
	Setting Role = "config"
)

// Field is a top-level field of a Type.
type Field struct {
	Name   string `json:"name"`
	GoType string `json:"goType"`
	Role   Role   `json:"role"`
	ID     bool   `json:"id,omitempty"`
	Secret bool   `json:"secret,omitempty"`
	// Optional is for a Setting.
	Optional bool `json:"optional,omitempty"`
}

// Marked returns the fields of an object of the type, with those that it tags as secret marked so.
func (t *Type) Marked(fields value.Object) value.Object {
	for _, pattern := range t.Secret {
		for _, path := range fields.Value().Expand(pattern) {
			fields = fields.With(path, fields.At(path).Secret())
		}
	}
	return fields
}

// Handle calls a handler.
type Handle struct {
	Call   int    `json:"call"`
	Type   string `json:"type"`
	Method Method `json:"method"`
	// Token is the same for each try of one write.
	Token string `json:"token,omitempty"`
	Name  string `json:"name"`
	// Fields fill the receiver, and Old the argument of an Update.
	Fields   value.Object `json:"fields,omitempty"`
	Old      value.Object `json:"old,omitempty"`
	Settings value.Object `json:"settings,omitempty"`
}

// Outcome is how a handler ended.
type Outcome string

// The outcomes. All but Succeeded come with a Problem.
const (
	Succeeded Outcome = ""
	Missing   Outcome = "missing" // there is no such object
	Taken     Outcome = "taken"   // the name belongs to another object
	Refused   Outcome = "refused" // any other error that the handler is sure of
	Unsure    Outcome = "unsure"  // a write may or may not have happened
)

// Handled answers the Handle with the same Call.
type Handled struct {
	Call    int      `json:"call"`
	Outcome Outcome  `json:"outcome,omitempty"`
	Problem *Problem `json:"problem,omitempty"`
	// Fields are the receiver's afterwards, whatever the outcome.
	Fields value.Object `json:"fields,omitempty"`
	// Old is the request's, as the struct holds it today.
	Old value.Object `json:"old,omitempty"`
}

// Label names a handler for people: Create of go:dns:Record (dns.go:12).
func (t *Type) Label(method Method) string {
	return string(method) + " of " + t.Token + " (" + t.Methods[method] + ")"
}
