// Package wire is the protocol between a program and the engine: one JSON message
// a line, over a pair of pipes. It is compiled into users' programs, so it imports
// the standard library only, and it gives no meaning to what it carries.
//
// The program sends Hello and gets Start. It may send Lookup, Conceal or Parse at any
// time. Once its function has returned it sends Declare, a Register or an Abandon for
// each declared resource, and last of all Done. A program whose function failed skips
// to Done.
//
// Projects keep the runtime that they were made with, so a message's meaning never
// changes. Readers skip fields that they do not know; anything that an older engine
// must not skip takes a new Version.
package wire

import (
	"strconv"
	"time"

	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Version is the newest protocol. An engine speaks every version up to its own.
const Version = 1

// PipesVariable names the environment variable that holds "READ,WRITE": the
// program's two inherited descriptors or handles.
const PipesVariable = "PURLIN_PROGRAM_PIPES"

// FromProgram is a message to the engine. One field is set.
type FromProgram struct {
	Hello    *Hello    `json:"hello,omitempty"`
	Lookup   *Lookup   `json:"lookup,omitempty"`
	Conceal  *Conceal  `json:"conceal,omitempty"`
	Parse    *Parse    `json:"parse,omitempty"`
	Invoke   *Invoke   `json:"invoke,omitempty"`
	Declare  *Declare  `json:"declare,omitempty"`
	Register *Register `json:"register,omitempty"`
	Abandon  *int      `json:"abandon,omitempty"` // a position in Declare
	Done     *Done     `json:"done,omitempty"`
}

// FromEngine is a message to the program. One field is set.
type FromEngine struct {
	Start  *Start  `json:"start,omitempty"`
	Found  *Found  `json:"found,omitempty"`
	Result *Result `json:"result,omitempty"`
}

// Hello opens the exchange, and has this form in every version.
type Hello struct {
	Version int `json:"version"`
}

// Start tells the program which run it is part of.
type Start struct {
	Project string       `json:"project"`
	Stack   string       `json:"stack"`
	Preview bool         `json:"preview,omitempty"`
	Config  value.Object `json:"config,omitempty"`
}

// Lookup asks for an object that exists. Settings are those of an explicit
// provider, and nil for the default one.
type Lookup struct {
	Call     int          `json:"call"`
	Token    string       `json:"token"`
	ID       string       `json:"id"`
	Settings value.Object `json:"settings,omitzero"`
}

// Conceal shows the engine secrets that the program has marked, or that a callback is
// about to get, so that they are masked if it prints them. An empty Found answers it.
type Conceal struct {
	Call    int         `json:"call"`
	Secrets value.Value `json:"secrets"`
}

// Parse asks for the objects in Kubernetes manifests.
type Parse struct {
	Call  int      `json:"call"`
	Dir   string   `json:"dir,omitempty"`   // what Files are relative to
	Files []string `json:"files,omitempty"` // paths, globs and folders
	Text  []byte   `json:"text,omitempty"`
	// TextName stands for a file's name in the sources of the objects in Text.
	TextName string `json:"textName,omitempty"`
	// Kustomization is a folder for Kustomize to build. It stands alone.
	Kustomization string `json:"kustomization,omitempty"`
	// Unseen says that the user's code will not see the objects. The engine may then keep back a ConfigMap's
	// data and a CRD's schemas, and send a text in the place of each, which the Register must have there too.
	Unseen bool `json:"unseen,omitempty"`
}

// Document is one object of a manifest.
type Document struct {
	Source string       `json:"source"`
	Object value.Object `json:"object"`
}

// Found answers the Lookup, Conceal or Parse with the same Call.
type Found struct {
	Call    int          `json:"call"`
	Outputs value.Object `json:"outputs,omitempty"`
	Missing bool         `json:"missing,omitempty"`
	Error   string       `json:"error,omitempty"`

	Documents []Document `json:"documents,omitempty"`
	// Problems are those of a Parse. For a Lookup, the one problem is Error with its next step apart.
	Problems []*Problem `json:"problems,omitempty"`
}

// Declare lists the program's resources. Later messages refer to them by position.
type Declare struct {
	URNs []urn.URN `json:"urns"`
}

// Kind is what sort of thing a resource is.
type Kind string

// The kinds of resource.
const (
	Managed   Kind = "managed"
	External  Kind = "external"
	Component Kind = "component"
	Provider  Kind = "provider"
)

// Register states the goal for one declared resource.
type Register struct {
	Resource     int          `json:"resource"`
	Kind         Kind         `json:"kind"`
	Source       string       `json:"source,omitempty"`
	Inputs       value.Object `json:"inputs,omitempty"`
	ID           *value.Value `json:"id,omitempty"`
	Parent       *int         `json:"parent,omitempty"`
	Provider     *int         `json:"provider,omitempty"`
	Dependencies []int        `json:"dependencies,omitempty"`
	Aliases      []urn.URN    `json:"aliases,omitempty"`
	Lifecycle
	// Reads names the outputs that the program uses. The Result holds no others.
	Reads  []string  `json:"reads,omitempty"`
	Absent []Absence `json:"absent,omitempty"`
}

// Absence is an argument that is unset because the Output given for it is absent.
type Absence struct {
	Field  string `json:"field"`
	Output string `json:"output"` // in words: the output selfLink of compute/v1:Network "main"
}

// Lifecycle holds the options that pass to the engine as they are.
type Lifecycle struct {
	Protect             bool          `json:"protect,omitempty"`
	RetainOnDelete      bool          `json:"retainOnDelete,omitempty"`
	Disposable          bool          `json:"disposable,omitempty"`
	DeleteBeforeReplace bool          `json:"deleteBeforeReplace,omitempty"`
	IgnoreChanges       []string      `json:"ignoreChanges,omitempty"`
	ReplaceOnChanges    []string      `json:"replaceOnChanges,omitempty"`
	Timeout             time.Duration `json:"timeout,omitempty"`
}

// Result answers a Register, or with a Call an Invoke.
type Result struct {
	Resource int          `json:"resource"`
	Failed   bool         `json:"failed,omitempty"`
	ID       value.Value  `json:"id"`
	Outputs  value.Object `json:"outputs,omitempty"`

	Call     int        `json:"call,omitempty"`
	Unknown  bool       `json:"unknown,omitempty"`  // the data source cannot be read yet
	Problems []*Problem `json:"problems,omitempty"` // why it failed
}

// Done ends the exchange. Exports are void if there are problems or a step failed.
type Done struct {
	Exports  value.Object `json:"exports,omitempty"`
	Problems []*Problem   `json:"problems,omitempty"`
	// Settings holds the keys that the program asked for, and says of each whether it was
	// asked for as a secret. It is nil from a runtime that does not keep count.
	Settings map[string]bool `json:"settings,omitzero"`
}

// Problem is a fault of the program. Only Cause is required.
type Problem struct {
	Resource urn.URN `json:"resource,omitempty"`
	Source   string  `json:"source,omitempty"`
	Field    string  `json:"field,omitempty"`
	Cause    string  `json:"cause"`
	Next     string  `json:"next,omitempty"`
}

func (p *Problem) Error() string {
	text, place := p.Cause, p.Source
	if p.Resource != "" {
		place = p.Resource.Label() + " (" + p.Source + ")"
	}
	for _, prefix := range []string{p.Field, place} {
		if prefix != "" {
			text = prefix + ": " + text
		}
	}
	if p.Next != "" {
		text += "\nnext: " + p.Next
	}
	return text
}

// Mebibytes words a size limit.
func Mebibytes(limit int) string { return strconv.Itoa(limit>>20) + " MiB" }
