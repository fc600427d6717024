package registry

import (
	"context"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Survey is how a package finds what exists in one of its scopes, managed or not.
type Survey struct {
	// Setting is the provider's setting that names a scope, and the word for one: project, namespace.
	Setting string
	// ScopeOf returns the scope that a stored object lies in, or "" if it lies in none. It does no I/O.
	ScopeOf func(provider.Stored) string
	// Aliases, if set, returns other identities under which a survey may see a stored object. It does no I/O.
	Aliases func(provider.Stored) []string
	// EntryOf, if set, reports whether a stored object is an entry of a list that another object has among its inputs, as a NAT is
	// of its router's. It returns that object's identity, and the list's path. It does no I/O.
	EntryOf func(provider.Stored) (identity string, list value.Path, ok bool)
	// Run only reads. Opened is one of the package's providers. What a server refuses goes into the
	// result, so an error means that nothing can be said of the scope.
	Run func(ctx context.Context, opened provider.Provider, req SurveyRequest) (Surveyed, error)
}

// SurveyRequest names a scope. The caller filters the result, so a survey uses the filters here only to spare calls.
type SurveyRequest struct {
	Scope string
	// Known, if set, is a stored object of the scope. A survey fails if it has reached another server than that object's.
	Known *provider.Stored
	// Calls bounds the calls in flight: make each through Do or Each.
	Calls *provider.Run
	// Wants reports whether objects of a type are asked for. It is never nil.
	Wants func(token string) bool
	// Picks, if set, reports whether an object with this name and these labels is asked for.
	Picks func(name string, labels map[string]string) bool
	// Labels are those that an object must have. An empty value stands for any.
	Labels map[string]string
	// Name is the one name that is asked for, if there is exactly one and it has no wildcard.
	Name string
}

// Surveyed is what a survey saw. No object is in it twice.
type Surveyed struct {
	Objects  []Seen
	Refusals []Refusal
	// Off names the APIs that said they are disabled in the scope.
	Off []string
	// Types are those that the scope can hold, if only its server knows them all.
	Types []string
}

// Seen is an object that exists.
type Seen struct {
	Token string
	// ID and Identity are those of the Object that Lookup would return.
	ID, Identity string
	// Aliases are other identities under which a stack may manage the object, or a whole that it is part of.
	Aliases []string
	// Name is its short name, which a filter matches and a program may call it by.
	Name   string
	Labels map[string]string
	// Title, if set, is a better name than Name for a program to use, as for a grant, whose Name is its target's.
	Title string
	// Parent is the identity of the object that it lies in, if that is not the scope.
	Parent string
	// Body is the object as it was listed, if the survey has that. It may hold secrets.
	Body value.Value
	// LeftOut, if set, says why the object is not one to manage: "Google makes it with each project".
	LeftOut string
	// Withheld, if set, says why an object that is the user's is too risky to adopt along with others. It still counts as unmanaged.
	Withheld string
}

// MadeBy returns the alias of an object that shows which mutation's request made it. A stack knows no other
// name for it while a create whose id the server picks is unsettled.
func MadeBy(requestID string) string { return "request " + requestID }

// Refusal is a part of a scope that could not be searched, and so may hold anything.
type Refusal struct {
	// API is the service or group: compute.googleapis.com.
	API string `json:"api"`
	// Tokens are the types that may be missing.
	Tokens []string `json:"types,omitempty"`
	// Where is the location or parent, if the refusal is not for the whole scope.
	Where  string `json:"where,omitempty"`
	Reason string `json:"reason"`
}
